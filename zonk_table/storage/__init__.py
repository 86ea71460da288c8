"""Games and pictures on disk. docs/backups.md says what owners can count on.

store      the running table's games: every read and write, and repair when one meets damage
history    what phones and scripts see and change of past games
rows       the format of games.db
database   one SQLite file in that format, with every row checked as it is read
games      from rows to a replayed game, its summary and the players' totals
sources    what can still be read from a file that is damaged, or of an older format
salvage    a whole new file from such sources
folder     what lies where in the data folder, and which backups are kept
backups    the backups that a running table makes
archive    the zip of `zonk backup` and `zonk restore`; `zips` unpacks any zip with care
disk       free space, and plain words for a disk that fails
pictures   the pictures behind throws
"""
