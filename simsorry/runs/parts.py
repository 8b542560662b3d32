"""Plays the games of one part of a run, and converts them to Parquet and back."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from simsorry.core.luck import Key, key_for
from simsorry.core.players import Decisions, Player
from simsorry.games.matches import MAX_ROUNDS, play_matches
from simsorry.games.whole_games import Played, joined, play_games, start_games
from simsorry.runs import arrow
from simsorry.runs.plan import Part, Plan
from simsorry.sealing import BLANK_SEAL, fill_in_seal, filled_seal_holds

_FOOTER_KEY = "simsorry"
_NOT_SUMMED = ("game", "home_", "distance_", "bumps_taken_", "set_", "cell")
_NULL_IF_NEGATIVE = ("winner", "match_winner", "winner_deficit", "place")
_BY_SEAT = ("home", "distance", "score", "place", "bumps_")


@lru_cache(8)
def _rounds(seed: int, purpose: str) -> dict[Key, int]:
    return {key_for(seed, purpose, number): number for number in range(MAX_ROUNDS)}


def _numbering(plan: Plan, lineup_in_plan: int, player: Player) -> Player:
    """Gives a copy of `player` whose `ask` callback is also told the number that each game has in the run.

    `lineup_in_plan` is the index of the games' line-up among those of all the plan's cells.
    """

    def ask(decisions: Decisions) -> np.ndarray:
        assert player.ask
        numbers = decisions.games["deal"].astype(np.int64) * plan.first_lineup[-1] + lineup_in_plan
        decisions.numbers = (
            numbers * MAX_ROUNDS + _rounds(plan.seed, plan.purpose)[decisions.key] if plan.match else numbers
        )
        return player.ask(decisions)

    return replace(player, ask=ask)


def players_at(plan: Plan, cell: int, lineup: int) -> list[Player]:
    """Gives the player in each seat of one of a cell's line-ups."""
    rules, seated = plan.cells[cell].rules, plan.cells[cell].lineups[lineup]
    players = {at: plan.cells[cell].strategies[at].player(rules) for at in set(seated)}
    if not plan.is_trial:
        players |= {
            at: _numbering(plan, plan.first_lineup[cell] + lineup, each) for at, each in players.items() if each.ask
        }
    return [players[at] for at in seated]


def warm_up(plan: Plan, cell: int) -> None:
    """Compiles or loads the kernels that a cell needs, by playing an empty batch of games."""
    rules = plan.cells[cell].rules
    play_games(rules, players_at(plan, cell, 0), np.arange(0), (0, 0), plan.detail)


def _start_slice(plan: Plan, piece: tuple[int, int, range]) -> Callable[[], Played]:
    """Starts to play some deals in one line-up, and gives a function that finishes them and returns their rows.

    `piece` holds the index of the cell, the index of the line-up, and the deals.
    """
    cell, lineup, deals = piece
    rules, players = plan.cells[cell].rules, players_at(plan, cell, lineup)
    numbers = np.arange(deals.start, deals.stop, deals.step)
    if plan.match:
        return partial(play_matches, rules, players, numbers, plan.seed, plan.purpose, plan.match, plan.detail)
    return start_games(rules, players, numbers, key_for(plan.seed, plan.purpose), plan.detail)


def _numbered(plan: Plan, piece: tuple[int, int, range], played: Played) -> Played:
    (cell, lineup, _), columns = piece, played.columns
    columns["lineup"] = np.full(len(columns["deal"]), lineup, np.int16)
    columns["game"] = columns["deal"] * plan.first_lineup[-1] + plan.first_lineup[cell] + lineup
    if plan.match:
        columns["match"], columns["game"] = columns["game"], columns["game"] * MAX_ROUNDS + columns["round"]
    return played


def play_slice(plan: Plan, piece: tuple[int, int, range]) -> Played:
    """Plays some deals in one line-up. `piece` holds the cell, the line-up and the deals."""
    return _numbered(plan, piece, _start_slice(plan, piece)())


def slices_of(plan: Plan, part: Part, at_least: int = 1) -> list[tuple[int, int, range]]:
    """Cuts a part into slices that workers can play separately, each a cell, a line-up and a range of deals.

    There is one slice for each line-up, or more where that is needed to have about `at_least` slices in all.
    """
    lineups = range(len(plan.cells[part.cell].lineups))
    size = -(-len(part.deals) // -(-at_least // len(lineups)))
    return [
        (part.cell, lineup, part.deals[at : at + size]) for lineup in lineups for at in range(0, len(part.deals), size)
    ]


def assembled(slices: Sequence[Played]) -> Played:
    """Joins the games of several slices, in the order of their numbers."""
    played = joined(slices) if len(slices) > 1 else slices[0]
    games = played.columns["game"]
    if (games[1:] < games[:-1]).any():
        order = np.argsort(games, kind="stable")
        played.columns = {name: column.take(order, axis=0) for name, column in played.columns.items()}
    return played


def play_part(plan: Plan, part: Part) -> Played:
    started = [(piece, _start_slice(plan, piece)) for piece in slices_of(plan, part)]
    return assembled([_numbered(plan, piece, rows()) for piece, rows in started])


def _numbers(values: np.ndarray, nullable: bool = False) -> pa.Array:
    return arrow.numbers(values, values >= 0 if nullable else None)


def _setting(values: list[Any], cell: int, rows: int) -> pa.Array:
    """Gives an Arrow column that repeats, `rows` times, the value that a varied setting has in one cell.

    `values` holds the setting's value in every cell, so that the column has the same type in all of them: boolean,
    integer, float, or else text.
    """
    if all(isinstance(value, bool) for value in values):
        return _numbers(np.full(rows, values[cell]))
    if all(type(value) is int for value in values):
        return _numbers(np.full(rows, values[cell], np.int64))
    if all(type(value) in (int, float) for value in values):
        return _numbers(np.full(rows, values[cell], np.float64))
    return arrow.words(
        [values[cell] if isinstance(values[cell], str) else json.dumps(values[cell])], np.zeros(rows, np.int8)
    )


def to_table(plan: Plan, cell: int, played: Played) -> pa.Table:
    columns, lineups = dict(played.columns), np.array(plan.cells[cell].lineups, np.int8)
    lineup, winner, rows = columns.pop("lineup"), columns["winner"], len(columns["game"])
    players = lineups.shape[1]
    if plan.has_scores:
        columns.setdefault("score", np.zeros((rows, 0), np.int32))
    if any(each.rules.places for each in plan.cells):
        columns.setdefault("place", np.zeros((rows, 0), np.int8))
    for name in (name for each in plan.cells for name in each.rules.counted):
        columns.setdefault(f"with_{name}", np.zeros(rows, np.int8))
    if plan.detail and any(each.rules.has_effects for each in plan.cells):
        for way in ("given", "taken"):
            columns.setdefault(f"bumps_{way}_effect", np.zeros((rows, players), np.int32))
    table = {name: _numbers(columns.pop(name), name in _NULL_IF_NEGATIVE) for name in ("game", "deal", "winner")}
    table["winner_strategy"] = arrow.words(
        plan.names, np.where(winner < 0, -1, lineups.take(lineup * players + winner))
    )
    table |= {name: _numbers(columns.pop(name)) for name in ("turns", "cards")}
    for seat in range(plan.most_players):
        table[f"strategy_{seat}"] = arrow.words(
            plan.names, lineups[:, seat].take(lineup) if seat < players else np.full(rows, -1)
        )
    for name, column in sorted(
        columns.items(), key=lambda named: (-named[1].ndim, named[0].startswith("bumps"), named[0])
    ):
        if column.ndim == 1:
            table[name] = _numbers(column, name in _NULL_IF_NEGATIVE)
        for seat in range(plan.most_players if column.ndim == 2 else 0):
            absent = pa.nulls(rows, pa.from_numpy_dtype(column.dtype))
            table[f"{name}_{seat}"] = (
                _numbers(column[:, seat], name in _NULL_IF_NEGATIVE) if seat < column.shape[1] else absent
            )
    if plan.command != "run" or plan.first_lineup[-1] > 1:
        table |= {"lineup": _numbers(lineup), "cell": _numbers(np.full(rows, cell, np.int32))}
    for key in plan.cells[cell].set:
        table[f"set_{key}"] = _setting([other.set[key] for other in plan.cells], cell, rows)
    return pa.Table.from_arrays(list(table.values()), names=list(table))


def to_parquet(plan: Plan, part: Part, played: Played, run_id: str) -> bytes:
    """Gives the games of a part as the bytes of a Parquet file.

    The footer says which run and part it is, and holds a checksum of the whole file.
    """
    table, sink = to_table(plan, part.cell, played), pa.BufferOutputStream()
    footer = {"run": run_id, "part": part.number, "deals": len(part.deals), "whole": BLANK_SEAL}
    footer["landings"] = None if played.landings is None else played.landings.tolist()
    numbers = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="none",  # Packed deltas are within a fifth of zstd's size, and half again as quick.
        use_dictionary=[name for name in table.column_names if name not in numbers],
        column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
        write_statistics=["game", "deal"],
        write_batch_size=16_384,
        write_page_checksum=True,
        store_schema=False,  # A stored schema would make names read back as categories, not as text.
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_FOOTER_KEY: json.dumps(footer)})
    return fill_in_seal(bytes(sink.getvalue()))


def footer_of(file: pq.ParquetFile) -> dict[str, Any]:
    return dict(json.loads(file.metadata.metadata[_FOOTER_KEY.encode()]))


def from_parquet(plan: Plan, part: Part, content: bytes, run_id: str, to_sum: bool = False) -> tuple[Played, int]:
    """Reads a part's games from the bytes of its Parquet file, and gives them with the number of deals in the file.

    It raises an error if the file is damaged, or belongs to another run or part. With `to_sum`, only the columns that a
    tally needs are read. Files of release 1.0.0 have no checksum over the whole, so they are always read in full, which
    checks every page.
    """
    file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
    footer = footer_of(file)
    if "whole" in footer:
        if not filled_seal_holds(content, footer["whole"]):
            raise ValueError("the part has changed")
        numbers = [field.name for field in file.schema_arrow if pa.types.is_integer(field.type)]
        table = file.read([name for name in numbers if not (to_sum and name.startswith(_NOT_SUMMED))], False)
    else:
        names = [field.name for field in file.schema_arrow if field.type == pa.string()]
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True, read_dictionary=names)
        table = file.read(use_threads=False)
    columns = {
        field.name: arrow.whole_numbers(table[field.name]) for field in table.schema if pa.types.is_integer(field.type)
    }
    for name in [name[:-2] for name in columns if name.startswith(_BY_SEAT) and name.endswith("_0")]:
        by_seat = [columns.pop(f"{name}_{seat}") for seat in range(plan.most_players)]
        columns[name] = np.stack(by_seat[: plan.cells[part.cell].rules.players]).T
    columns.setdefault("lineup", np.zeros(table.num_rows, np.int16))
    ends = (part.deals.start, part.deals.start + footer["deals"] - 1)
    if (footer["run"], footer["part"]) != (run_id, part.number) or tuple(columns["deal"][[0, -1]]) != ends:
        raise ValueError("the part belongs elsewhere")
    wanted = np.searchsorted(columns["deal"], part.deals.stop)
    landings = footer["landings"] and np.array(footer["landings"])
    return Played({name: column[:wanted] for name, column in columns.items()}, landings), footer["deals"]
