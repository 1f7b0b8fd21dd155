"""`resolve.py NAME ADDRESS` asks by mDNS, from that IPv4 address, and prints what NAME stands for."""

import socket
import struct
import sys

GROUP = "224.0.0.251"
PORT = 5353
TYPE_A_CLASS_IN = struct.pack("!HH", 1, 1)
# The same in an answer, which sets the top bit of the class to replace what caches hold.
A_RECORD = struct.pack("!HH", 1, 0x8001)

name, own_address = sys.argv[1:]
labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split(".")) + b"\0"
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
    link.settimeout(1)
    link.bind(("", PORT))
    link.setsockopt(
        socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP) + socket.inet_aton(own_address)
    )
    link.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(own_address))
    question = struct.pack("!6H", 0, 0, 1, 0, 0, 0) + labels + TYPE_A_CLASS_IN
    for _packet in range(60):
        try:
            _, found, rest = link.recv(9000).partition(labels + A_RECORD)
        except TimeoutError:
            # A host answers only once it has made sure that the name is its own, so a resolver asks again.
            link.sendto(question, (GROUP, PORT))
            continue
        if found:
            # The record's lifetime and length come first.
            print(socket.inet_ntoa(rest[6:10]))
            break
