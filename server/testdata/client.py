"""Queries a server with pyarrow. The arguments are its URL, its token, and a file that it must not read."""

import datetime
import decimal
import os
import sys

import pyarrow as pa
from pyarrow import flight

url, token, secret = sys.argv[1:]
client = flight.connect(url, generic_options=[("grpc.enable_http_proxy", 0)])


def showing(token):
    return flight.FlightCallOptions(headers=[(b"authorization", b"Bearer " + token.encode())])


def field(number, payload):
    """Encodes one field of a protocol buffer, of fewer than 16,384 bytes."""
    size = [len(payload)] if len(payload) < 128 else [len(payload) & 127 | 128, len(payload) >> 7]
    return bytes([number << 3 | 2, *size]) + payload


def by_flight_sql(sql, options):
    command = field(1, b"type.googleapis.com/arrow.flight.protocol.sql.CommandStatementQuery") + field(2, field(1, sql.encode()))
    info = client.get_flight_info(flight.FlightDescriptor.for_command(command), options)
    table = client.do_get(info.endpoints[0].ticket, options).read_all()
    assert table.schema == info.schema
    return table


def by_plain_ticket(sql, options):
    return client.do_get(flight.Ticket(sql), options).read_all()


def is_refused(error, query, sql, options):
    try:
        query(sql, options)
    except error as problem:
        return "swordfish" not in str(problem)
    return False


NESTED = """SELECT born, 1.50 AS price, [id, NULL] AS ids, {'name': name, 'tags': [[name], []]} AS person,
    MAP {name: [id]} AS places, [1.5, 2]::FLOAT[2] AS point FROM people WHERE id = 1"""
for query in by_flight_sql, by_plain_ticket:
    table = query(NESTED, showing(token))
    table.validate(full=True)
    assert table.to_pylist() == [{
        "born": datetime.date(1815, 12, 10), "price": decimal.Decimal("1.50"), "ids": [1, None],
        "person": {"name": "Ada", "tags": [["Ada"], []]}, "places": [("Ada", [1])], "point": [1.5, 2.0],
    }], table

    large = query("SELECT i, {'s': [repeat('x', 100) || i]} AS v FROM range(100000) t(i)", showing(token))
    large.validate(full=True)
    assert large.num_rows == 100000 and large["v"].num_chunks > 1
    assert large["v"][99999].as_py() == {"s": ["x" * 100 + "99999"]}

    assert is_refused(flight.FlightUnauthenticatedError, query, "FROM people", None)
    assert is_refused(flight.FlightUnauthenticatedError, query, "FROM people", showing("wrong"))
    assert is_refused(flight.FlightUnauthorizedError, query, f"FROM '{secret}'", showing(token))
    assert is_refused(pa.ArrowInvalid, query, "SELECT " + "é" * 5000, showing(token))

session = flight.FlightCallOptions(headers=[client.authenticate_basic_token("", token)])
by_plain_ticket("CREATE VIEW mine AS SELECT 42 AS n", session)
assert by_plain_ticket("FROM mine", session).to_pydict() == {"n": [42]}
assert is_refused(pa.ArrowInvalid, by_plain_ticket, "FROM mine", showing(token))

print("ok", flush=True)
os._exit(0)  # pyarrow can abort while the interpreter ends
