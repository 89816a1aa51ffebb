// Messages are searched for their keys, not decoded. Python decodes the last ones in full.

#define _GNU_SOURCE
#include "dialect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_FRAME = 0x81, BINARY_FRAME = 0x82, MASKED = 0x80, COLYSEUS_ROOM_DATA = 13 };

static uint8_t *put_big_endian(uint8_t *out, uint32_t value, int size) {
    while (size--) *out++ = value >> 8 * size;
    return out;
}

static size_t big_endian(const uint8_t *at, int size) {
    size_t value = 0;
    while (size--) value = value << 8 | *at++;
    return value;
}

static uint8_t *pack_text(uint8_t *out, const char *text) {
    size_t size = strlen(text);
    if (size >= 32) *out++ = 0xd9;
    *out++ = size >= 32 ? size : 0xa0 | size;
    return mempcpy(out, text, size);
}

static uint8_t *pack_number(uint8_t *out, int value) {
    if (value < 128) return put_big_endian(out, value, 1);
    *out++ = value < 65536 ? 0xcd : 0xce;
    return put_big_endian(out, value, value < 65536 ? 2 : 4);
}

// Begin a msgpack map of the request, which has room for `more` entries.
static uint8_t *pack_request(uint8_t *out, Request request, int more) {
    *out++ = 0x80 | ((request.move ? 3 : 1) + more);
    out = pack_number(pack_text(out, "id"), request.id);
    if (!request.move) return out;
    out = pack_number(pack_text(out, "turn"), request.turn);
    return pack_text(pack_text(out, "move"), request.move);
}

static size_t put_websocket_frame(uint8_t *out, int kind, const uint8_t *body, size_t size) {
    static const uint8_t mask[4] = {0x5a, 0xc3, 0x17, 0x9e};
    uint8_t *at = out;
    *at++ = kind;
    *at++ = MASKED | (size < 126 ? size : 126);
    if (size >= 126) at = put_big_endian(at, size, 2);
    at = mempcpy(at, mask, 4);
    for (size_t i = 0; i < size; i++) *at++ = body[i] ^ mask[i % 4];
    return at - out;
}

size_t write_request(Dialect dialect, Request request, uint8_t *out) {
    const char *type = request.move ? "move" : "rematch";
    uint8_t body[LONGEST_REQUEST - 8], *end;
    if (dialect == PENCILGAMES) {
        end = pack_request(out + 4, request, 2);
        end = pack_text(pack_text(end, "type"), type);
        end = pack_text(pack_text(end, "room"), request.room);
        put_big_endian(out, end - out - 4, 4);
        return end - out;
    }
    if (dialect == COLYSEUS) {
        body[0] = COLYSEUS_ROOM_DATA;
        end = pack_request(pack_text(body + 1, type), request, 0);
        return put_websocket_frame(out, BINARY_FRAME, body, end - body);
    }
    char arguments[64] = "";
    if (request.move) snprintf(arguments, sizeof arguments, "%d,\"%s\"", request.turn, request.move);
    int size = snprintf((char *)body, sizeof body,
                        "42/tictactoe,[\"update\",{\"type\":\"MAKE_MOVE\",\"payload\":"
                        "{\"type\":\"%s\",\"args\":[%s],\"playerID\":\"%d\"}},%d,\"%s\",\"%d\"]",
                        type, arguments, request.seat, request.id, request.room, request.seat);
    return put_websocket_frame(out, TEXT_FRAME, body, size);
}

bool take_frame(Dialect dialect, Bytes *stream, Bytes *body) {
    if (stream->size < 2) return false;
    int skipped = 0, width = 4;
    if (dialect != PENCILGAMES) {
        int first = stream->start[1];
        skipped = first < 126 ? 1 : 2;
        width = first < 126 ? 1 : first == 126 ? 2 : 8;
    }
    size_t header = skipped + width;
    if (stream->size < header) return false;
    size_t size = big_endian(stream->start + skipped, width);
    if (stream->size - header < size) return false;
    *body = (Bytes){stream->start + header, size};
    *stream = (Bytes){body->start + size, stream->size - header - size};
    return true;
}

// What follows the first `key` in the body, or NULL.
static const uint8_t *after(Bytes body, const char *key) {
    const uint8_t *found = memmem(body.start, body.size, key, strlen(key));
    return found ? found + strlen(key) : NULL;
}

static bool begins(Bytes body, size_t offset, const char *text) {
    return body.size >= offset + strlen(text) && !memcmp(body.start + offset, text, strlen(text));
}

static int packed_number(const uint8_t *at) {
    if (at && *at >= 0xcc && *at <= 0xce) return big_endian(at + 1, 1 << (*at - 0xcc));
    return at && *at < 128 ? *at : NOBODY;
}

static int json_number(const uint8_t *at) {
    return at && *at >= '0' && *at <= '9' ? atoi((const char *)at) : NOBODY;
}

// The octal escapes are msgpack's: 0240 plus the length of the text that follows.
static Message read_packed(Bytes body) {
    Message message = {.has_tally = after(body, "\245tally")};
    const uint8_t *movers = after(body, "\247to_move");
    if (movers) {
        message.has_game = true;
        message.number = packed_number(after(body, "\246number"));
        message.ply = packed_number(after(body, "\243ply"));
        message.mover = movers[0] == 0x90 ? NOBODY : movers[1];
    }
    return message;
}

static Message read_json(Bytes body) {
    const uint8_t *movers = after(body, "\"to_move\":[");
    if (!movers) return (Message){0};
    return (Message){
        .has_tally = true,
        .has_game = true,
        .number = json_number(after(body, "\"number\":")),
        .ply = json_number(after(body, "\"ply\":")),
        .mover = json_number(movers),
    };
}

Message read_message(Dialect dialect, Bytes body, int seat) {
    Message message = dialect == BOARDGAME ? read_json(body) : read_packed(body);
    if (dialect == PENCILGAMES) {
        message.refuses = begins(body, 1, "\244type\245error");
        message.acknowledges = begins(body, 1, "\244type\242ok");
    } else if (dialect == COLYSEUS) {
        message.refuses = begins(body, 1, "\245error");
        message.acknowledges = packed_number(after(body, "\242by")) == seat;
    } else {  // it does not answer a bad move, which then shows as a stall
        message.acknowledges = json_number(after(body, "\"playerID\":\"")) == seat;
    }
    return message;
}
