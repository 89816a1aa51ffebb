#include "channel.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

static SSL *secured[1 << 20];  // by socket

void channel_secure(int socket) {
    static SSL_CTX *context;
    if (!context) context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set1_groups_list(context, "X25519");  // as in tls.py
    SSL *tls = secured[socket] = SSL_new(context);
    SSL_set_read_ahead(tls, true);
    SSL_set_fd(tls, socket);
    SSL_set_connect_state(tls);
}

void channel_forget(int socket) {
    SSL_free(secured[socket]);
    secured[socket] = NULL;
}

static ssize_t outcome(SSL *tls, int result) {
    if (result > 0) return result;
    errno = SSL_get_error(tls, result) == SSL_ERROR_WANT_READ ? EAGAIN : ECONNRESET;
    return -1;
}

ssize_t channel_send(int socket, const void *data, size_t size) {
    SSL *tls = secured[socket];
    return tls ? outcome(tls, SSL_write(tls, data, size)) : send(socket, data, size, MSG_NOSIGNAL);
}

ssize_t channel_receive(int socket, void *buffer, size_t size, bool only_peek) {
    SSL *tls = secured[socket];
    if (!tls) return recv(socket, buffer, size, MSG_DONTWAIT | (only_peek ? MSG_PEEK : 0));
    return outcome(tls, (only_peek ? SSL_peek : SSL_read)(tls, buffer, size));
}

bool channel_has_more(int socket) { return secured[socket] && SSL_has_pending(secured[socket]); }
