// Sending and receiving on a socket, through TLS if it has been secured. None of these blocks.

#include <stdbool.h>
#include <sys/types.h>

// Begin TLS as a client that checks no certificate. The first send makes the handshake.
void channel_secure(int socket);

void channel_forget(int socket);

// As `send` and `recv`: they return -1 and set `errno` to EAGAIN if they would have to wait.
ssize_t channel_send(int socket, const void *data, size_t size);
ssize_t channel_receive(int socket, void *buffer, size_t size, bool only_peek);

// Whether there is more to receive that polling the socket would not show.
bool channel_has_more(int socket);
