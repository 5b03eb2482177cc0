-- SPDX-License-Identifier: GPL-2.0-only
-- A state file of format 1. Every later release must open it, so it never changes.
PRAGMA application_id = 1329812292;
PRAGMA user_version = 1;
CREATE TABLE meta (load_id INTEGER, last_slice_id INTEGER, last_transaction INTEGER);
CREATE TABLE serials (switch TEXT PRIMARY KEY, serial TEXT NOT NULL);
CREATE TABLE switches (name TEXT PRIMARY KEY, driver TEXT, a_ports INTEGER,
  b_ports INTEGER, fenced INTEGER DEFAULT 0);
CREATE TABLE pods (name TEXT PRIMARY KEY, description TEXT NOT NULL);
CREATE TABLE marks (id INTEGER PRIMARY KEY, pod TEXT, cube INTEGER, chips INTEGER,
  health INTEGER, reason TEXT, time INTEGER);
CREATE TABLE slices (id INTEGER PRIMARY KEY, name TEXT UNIQUE, pod TEXT, owner TEXT,
  topology INTEGER, x INTEGER, y INTEGER, z INTEGER, digest INTEGER, created INTEGER,
  heal INTEGER, ttl INTEGER, expires INTEGER, x_axis INTEGER, y_axis INTEGER,
  z_axis INTEGER);
CREATE TABLE members (slice INTEGER, place INTEGER, cube INTEGER, chips INTEGER,
  PRIMARY KEY (slice, place)) WITHOUT ROWID;
CREATE TABLE pairs (slice INTEGER, piece INTEGER, switch TEXT, part INTEGER, pairs BLOB,
  PRIMARY KEY (slice, piece, switch, part)) WITHOUT ROWID;
CREATE TABLE history (id INTEGER PRIMARY KEY, time INTEGER, load_id INTEGER,
  txn INTEGER, uid INTEGER, pid INTEGER, program TEXT, change TEXT, pod TEXT, slice TEXT,
  slice_id INTEGER, owner TEXT, chips INTEGER, detail TEXT, outcome TEXT, cause TEXT,
  UNIQUE (load_id, txn));
CREATE TABLE hooks (id INTEGER PRIMARY KEY, load_id INTEGER, txn INTEGER, event TEXT,
  slice TEXT, input TEXT);
CREATE TABLE usage (pod TEXT, kind TEXT, owner TEXT, chips INTEGER, since INTEGER,
  until INTEGER);
CREATE INDEX usage_until ON usage (until);
CREATE TABLE counters (pod TEXT, link_end INTEGER, time INTEGER, tx INTEGER, rx INTEGER,
  PRIMARY KEY (pod, link_end)) WITHOUT ROWID;
CREATE TABLE loads (slice INTEGER, hour INTEGER, share REAL, PRIMARY KEY (slice, hour))
  WITHOUT ROWID;
INSERT INTO meta VALUES (5, 7, 3);
INSERT INTO serials VALUES ('ocs0', 'SN1');
INSERT INTO switches VALUES ('ocs0', 'polatis-scpi', 16, 16, 0);
INSERT INTO pods VALUES ('bench', 'format: 1
name: bench
cube: 1x1x1
cubes: 3
axes: x
fibre: duplex
switches: [ocs0]
hosts: {c0/h0: left, c1/h0: right}
');
INSERT INTO marks VALUES (1, 'bench', 2, 1, 2, 'smoke', 1798761600000);
INSERT INTO slices VALUES (7, 'pair', 'bench', 'ada', 0, 2, 1, 1, 0, 1798761600000, 1, 4000000000,
  5798761600000, 0, 1, 2);
INSERT INTO members VALUES (7, 0, 1, 1), (7, 1, 0, 1);
INSERT INTO pairs VALUES (7, 3, 'ocs0', 0, x'00010004000200030003000200040001'),
  (0, 3, 'ocs0', 0, x'0009000a');
INSERT INTO history VALUES (1, 1798761600000, 5, 3, 0, 100, 'ocsctl', 'slice-create', 'bench',
  'pair', 7, 'ada', 2, '2x1x1 torus', 'done', NULL);
INSERT INTO usage VALUES ('bench', 'used', 'eve', 2, 1767225600000, 5798761600000);
