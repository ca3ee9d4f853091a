-- A game is its record. The other columns repeat what the history is filtered by.
CREATE TABLE games (
    seq     INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    variant TEXT NOT NULL,
    room    TEXT NOT NULL,
    player1 TEXT NOT NULL,
    player2 TEXT NOT NULL,
    record  TEXT NOT NULL
) STRICT;

-- Every index ends in seq, so a page of history reads one page's worth of entries, newest first.
CREATE INDEX games_by_variant ON games (variant);
CREATE INDEX games_by_room ON games (room);
CREATE INDEX games_by_room_variant ON games (room, variant);
CREATE INDEX games_by_player1 ON games (player1);
CREATE INDEX games_by_player2 ON games (player2);
CREATE INDEX games_by_player1_variant ON games (player1, variant);
CREATE INDEX games_by_player2_variant ON games (player2, variant);
CREATE INDEX games_by_player1_room ON games (player1, room);
CREATE INDEX games_by_player2_room ON games (player2, room);

-- Derived from the rated games, in their own transaction: a's results against b, where a < b.
CREATE TABLE tallies (
    variant TEXT NOT NULL,
    a       TEXT NOT NULL,
    b       TEXT NOT NULL,
    wins    INTEGER NOT NULL,
    draws   INTEGER NOT NULL,
    losses  INTEGER NOT NULL,
    PRIMARY KEY (variant, a, b)
) STRICT, WITHOUT ROWID;
