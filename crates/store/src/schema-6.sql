-- What the opening explorer needs of each game that has a result, a move and no start of its own. It is derived from
-- the games, in their own transaction. It has no index, since a server reads it whole and then only what is added.
CREATE TABLE game_lines (
    seq         INTEGER PRIMARY KEY,
    variant     TEXT NOT NULL,
    league      TEXT,
    starter     TEXT NOT NULL,
    second      TEXT NOT NULL,
    -- The starter's, from 0 to 2.
    half_points INTEGER NOT NULL,
    moves       BLOB NOT NULL
) STRICT;

-- Its one row changes when a line is deleted or changed, so that a server reads them all again.
CREATE TABLE game_lines_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO game_lines_revision VALUES (random());
