-- The history is also filtered by league, opponent and winner.
ALTER TABLE games ADD COLUMN league TEXT;
ALTER TABLE games ADD COLUMN winner INTEGER;
UPDATE games SET winner = record ->> 'winner' WHERE json_valid(record);

CREATE INDEX games_by_league ON games (league) WHERE league IS NOT NULL;
CREATE INDEX games_by_player1_league ON games (player1, league) WHERE league IS NOT NULL;
CREATE INDEX games_by_player2_league ON games (player2, league) WHERE league IS NOT NULL;
CREATE INDEX games_by_player1_winner ON games (player1, winner);
CREATE INDEX games_by_player2_winner ON games (player2, winner);
CREATE INDEX games_by_player1_player2 ON games (player1, player2);

-- A revision is a random number that changes with what it stands for, so that a server notices.
CREATE TABLE leagues (
    name             TEXT PRIMARY KEY,
    variant          TEXT NOT NULL,
    move_ms          INTEGER NOT NULL,
    first_move_ms    INTEGER NOT NULL,
    bank_ms          INTEGER NOT NULL,
    increment_ms     INTEGER NOT NULL,
    margin_ms        INTEGER NOT NULL,
    ends             TEXT,
    members_revision INTEGER NOT NULL DEFAULT (random()),
    results_revision INTEGER NOT NULL DEFAULT (random())
) STRICT, WITHOUT ROWID;

INSERT INTO leagues (name, variant, move_ms, first_move_ms, bank_ms, increment_ms, margin_ms)
VALUES ('open', 'ultimate', 1000, 5000, 0, 0, 50);

CREATE TABLE members (
    league   TEXT NOT NULL,
    name     TEXT NOT NULL,
    key_hash BLOB NOT NULL,
    PRIMARY KEY (league, name)
) STRICT, WITHOUT ROWID;

-- Who is connected to the running server, for the commands to show.
CREATE TABLE online (
    league  TEXT NOT NULL,
    name    TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (league, name)
) STRICT, WITHOUT ROWID;

-- The rest is derived from the rated games, in their own transaction.

-- How often each game has been played, move for move and by the same players.
CREATE TABLE repeats (
    fingerprint INTEGER PRIMARY KEY,
    copies      INTEGER NOT NULL
) STRICT;

ALTER TABLE tallies ADD COLUMN distinct_wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN distinct_draws INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN distinct_losses INTEGER NOT NULL DEFAULT 0;

-- One version of one bot in one league.
CREATE TABLE entries (
    id          INTEGER PRIMARY KEY,
    league      TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     TEXT NOT NULL,
    games       INTEGER NOT NULL,
    faults      INTEGER NOT NULL,
    last_played TEXT NOT NULL,
    UNIQUE (league, name, version)
) STRICT;

-- Entry a's results against entry b, where a < b.
CREATE TABLE entry_tallies (
    league          TEXT NOT NULL,
    a               INTEGER NOT NULL,
    b               INTEGER NOT NULL,
    wins            INTEGER NOT NULL,
    draws           INTEGER NOT NULL,
    losses          INTEGER NOT NULL,
    distinct_wins   INTEGER NOT NULL,
    distinct_draws  INTEGER NOT NULL,
    distinct_losses INTEGER NOT NULL,
    PRIMARY KEY (league, a, b)
) STRICT, WITHOUT ROWID;
