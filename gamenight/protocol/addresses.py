"""The addresses and topics on the bus."""

BROKER = "broker"
LOBBY = "lobby"  # a service, and the topic of its chat
BOTS = "bots"
NOTIFIER = "notifier"  # in the outbox only: the broker routes nothing to it
TABLE = "table/"  # before a code: the table's engine, and the topic of its public updates
ROOM = "room/"  # before a room's id: its engine
ENTITIES = (ROOM,)  # what engines run besides tables
LISTED = "listed"  # the topic on which listed tables are announced
PLAYERS = "players"  # the topic on which gateways hear of changes to players
PUBLISH = "publish/"  # before a topic; the item's ref is then the update's number
SERVICE = "service/"  # begins the address of a peer that has the services' key
CLIENT = "client/"
SOURCE = "@"  # in a client's address, before the network address that it is counted by
