"""Plays one game at random, with only a socket and msgpack. See docs/protocol.md.

python examples/raw_client.py HOST:PORT ROOM
"""

import random
import socket
import sys

import msgpack

host, _, port = sys.argv[1].rpartition(":")
stream = socket.create_connection((host, int(port))).makefile("rwb")


def send(**message):
    body = msgpack.packb(message)
    stream.write(len(body).to_bytes(4, "big") + body)
    stream.flush()


def choose(view):
    if "legal" in view:
        return random.choice(view["legal"])
    if view["phase"] == "placing":  # Battleship has too many moves to list
        return "1-A:4-A 1-C:3-C 1-E:2-E 1-G:2-G"
    return " ".join(random.sample(view["unfired"], view["shots"]))


send(type="hello", version=1, name=f"raw {random.randrange(10**6)}", bot=True)
send(type="join", room=sys.argv[2])
answered = None
while header := stream.read(4):
    message = msgpack.unpackb(stream.read(int.from_bytes(header, "big")))
    if message["type"] == "error":
        sys.exit(message["message"])
    if message["type"] != "update":
        continue
    if message["outcome"]:
        print("I won" if message["seat"] in message["outcome"]["winners"] else "I did not win")
        break
    if message["seat"] in message["to_move"] and message["turn"] != answered:
        answered = message["turn"]
        send(type="move", room=message["room"], turn=answered, move=choose(message["view"]))
