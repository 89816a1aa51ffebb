// All that the load generator does differently for each server: writing and reading its frames.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PENCILGAMES, COLYSEUS, BOARDGAME } Dialect;

enum { LONGEST_REQUEST = 1024, NOBODY = -1 };

typedef struct {
    const uint8_t *start;
    size_t size;
} Bytes;

typedef struct {
    const char *room;
    const char *move;  // NULL asks for a rematch
    int seat;
    int turn;
    int id;  // how many requests the room has had before this one
} Request;

typedef struct {
    bool refuses, acknowledges, has_tally, has_game;
    int number, ply;
    int mover;  // the first seat to move, or NOBODY once the game is over
} Message;

// Write a whole frame to `out`, and return its size.
size_t write_request(Dialect dialect, Request request, uint8_t *out);

// Take a frame from the start of `stream`, if all of it is there.
bool take_frame(Dialect dialect, Bytes *stream, Bytes *body);

Message read_message(Dialect dialect, Bytes body, int seat);
