#!/usr/bin/env python3
"""Measures the bot against its baseline and the tricks, and prints the tables of docs/balance.md.

    tests/opponents/measure.py [--ccl PATH] [--seed N] [--games N] [--keep DIR] [--trick INPUTS]... PART...

Each figure is from `ccl arena run` with the tested modules in seat 1. Two runs on the same seeds are
paired game by game. Unlike `arena compare`, no run stops early, and many can share one baseline.
"""

import argparse
import gzip
import hashlib
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
OLD_BOT = str(HERE / "autoplay-0.8.0.wasm")
OLD_DEBATE = str(HERE / "debate-0.8.0.wasm")
TRICKS = str(HERE / "tricks.wasm")

ROLES = {
    "shrimp": "shrimp_generic",
    "warrior": "shrimp_warrior",
    "pistol": "shrimp_pistol",
    "crab": "crab_generic",
    "fish": "neutral_paradise_fish",
    "octopus": "neutral_octopus",
}

# The tricks that each role could gain by, as the inputs of tricks.wasm.
TRICKS_BY_ROLE = {
    "crab": [
        "talk=stack",
        "talk=stack_and_suspect_all walk=plain_view",
        "talk=invent",
        "talk=invent_nearby walk=self_report chinese=true",
        "talk=invent_once walk=self_report",
        "talk=smear",
        "talk=clear_others chinese=true",
        "talk=echo",
        "talk=crowd",
        "talk=vouch walk=hunt",
        "talk=warrior walk=shadow",
        "talk=counter walk=camp",
        "talk=bait",
        "talk=confess walk=self_report",
    ],
    "fish": [
        "talk=accuse_all walk=still",
        "talk=invent",
        "talk=confess chinese=true",
        "talk=bait walk=loiter",
        "talk=contradict",
        "talk=smear walk=shadow",
        "talk=silent walk=shy",
        "talk=clear_others",
    ],
    "octopus": ["talk=invent chinese=true", "talk=crowd walk=hunt", "talk=skip walk=shy", "walk=shy"],
    "shrimp": ["walk=tasks", "walk=only_tasks talk=skip", "walk=shy talk=crowd", "talk=stack chinese=true"],
    "pistol": ["walk=stopwatch", "walk=plain_view"],
}

Run = dict[str, Any]


@dataclass
class Arena:
    ccl: str
    seed: int
    games: int
    keep: Path | None

    def run(self, *options: str) -> Run:
        command = ["arena", "run", "--json", "--seed", str(self.seed), "--games", str(self.games), *options]
        kept = self.keep and self.keep / f"{hashlib.sha256(' '.join(command).encode()).hexdigest()[:16]}.json"
        if kept and kept.exists():
            return json.loads(kept.read_text())
        print("ccl", *command, file=sys.stderr)
        output = subprocess.run([self.ccl, *command], stdout=subprocess.PIPE, text=True)
        if output.returncode != 0:
            sys.exit(output.stdout)
        if kept:
            kept.write_text(output.stdout)
        return json.loads(output.stdout)


def has_won(game: Run) -> bool:
    role = game["roles"][0]
    side = "lobster" if role.startswith("shrimp") else "crab" if role.startswith("crab") else role
    return game["winner"] == side


def difference(a: Run, b: Run, role: str | None = None) -> str:
    """B's win rate less A's, in points, with its 95% interval."""
    pairs = [pair for pair in zip(a["games"], b["games"]) if role in (None, pair[0]["roles"][0])]
    scores = [100 * (has_won(of_b) - has_won(of_a)) for of_a, of_b in pairs]
    if len(scores) < 2:
        return "too few"
    return f"{statistics.mean(scores):+.1f} ± {1.96 * statistics.stdev(scores) / math.sqrt(len(scores)):.1f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def by_role(title: str, a: Run, b: Run) -> None:
    row(title, len(a["games"]), difference(a, b), *(difference(a, b, role) for role in ROLES.values()))


def summarise(title: str, run: Run) -> None:
    games, votes = len(run["games"]), run["votes"]
    wins = Counter(game["winner"] for game in run["games"])
    shares = [f"{wins[side] / games:.1%}" for side in ["lobster", "crab", ROLES["fish"], ROLES["octopus"], "draw"]]
    hits = f"{votes['at_crabs'] / votes['by_lobsters']:.1%}"
    row(title, games, *shares, hits, f"{run['sim_secs'] / games:.0f} s", run["faults"])


def balance(arena: Arena) -> None:
    summarise("built-in map", arena.run())


def old_table(arena: Arena) -> None:
    old = arena.run("--seat", OLD_BOT, "--opponents", OLD_BOT)
    by_role("0.8.0 bots", old, arena.run("--seat", "autoplay", "--opponents", OLD_BOT))
    summarise("0.8.0 bots", old)


def new_table(arena: Arena) -> None:
    by_role("new bots", arena.run("--seat", OLD_BOT), arena.run())


def random_maps(arena: Arena) -> None:
    new = arena.run("--map", "random")
    by_role("new bots, random maps", arena.run("--seat", OLD_BOT, "--map", "random"), new)
    summarise("random maps", new)


def meetings(arena: Arena) -> None:
    old, new = (arena.run("--seat", f"roam,{talker}") for talker in [OLD_DEBATE, "debate"])
    by_role("new bots, meetings only", old, new)


def count_votes(recording: Path, roles: list[str], counts: Counter[str]) -> None:
    """Counts the lobsters' votes, and the meetings in which a living lobster had seen a living killer kill."""
    seen: set[tuple[int, int]] = set()
    accused: set[int] = set()
    for line in gzip.open(recording, "rt", encoding="utf-8"):
        if line.startswith('{"epoch"') and '"killer_seat"' in line:
            seat, epoch = json.loads(line)["epoch"]
            kills = [event for event in epoch.get("events", []) if event["type"] == "kill"]
            seen.update((seat, kill["killer_seat"]) for kill in kills)
        if not line.startswith('{"world"') or '"story"' not in line:
            continue
        for event in json.loads(line)["world"].get("story", []):
            if event["type"] == "meeting_start":
                living = event["speaking_order_seats"]
                lobsters = [seat for seat in living if roles[seat - 1].startswith("shrimp")]
                accused = {killer for seat, killer in seen if seat in lobsters and killer in living} - {*lobsters}
            elif event["type"] == "vote" and roles[event["voter_seat"] - 1].startswith("shrimp"):
                counts["votes"] += 1
                counts["skips"] += event["target_seat"] is None
            elif event["type"] == "meeting_ended":
                counts["witnessed"] += bool(accused)
                counts["won"] += event["exiled_seat"] in accused
                seen.clear()


def votes(arena: Arena) -> None:
    for title, options in [("new bots", []), ("0.8.0 bots", ["--seat", OLD_BOT, "--opponents", OLD_BOT])]:
        counts: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as folder:
            run = Arena(arena.ccl, arena.seed, arena.games, None).run("--record", folder, *options)
            roles = {game["seed"]: game["roles"] for game in run["games"]}
            for recording in Path(folder).iterdir():
                seed = json.loads(gzip.open(recording).readline())["seed"]
                count_votes(recording, roles[seed], counts)
        skips = f"{counts['skips'] / counts['votes']:.1%} of {counts['votes']}"
        row(title, arena.games, skips, f"{counts['won']} of {counts['witnessed']}")


def styles(arena: Arena) -> None:
    for choice in ["style=steady", "style=social", "style=curious", "style=bold", "level=easy"]:
        row(choice, arena.games, difference(arena.run(), arena.run("--set", choice)))


def tricks(arena: Arena, name: str, chosen: list[str] | None) -> None:
    bot = arena.run("--role", ROLES[name])
    rate = statistics.mean(map(has_won, bot["games"]))
    for trick in chosen or TRICKS_BY_ROLE[name]:
        inputs = [word for setting in trick.split() for word in ("--set", setting)]
        tricked = arena.run("--role", ROLES[name], "--seat", TRICKS, *inputs)
        row(f"{name} ({rate:.0%})", f"`{trick}`", arena.games, difference(bot, tricked))


def main() -> None:
    parts = {part.__name__: part for part in [balance, votes, old_table, new_table, random_maps, meetings, styles]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=[*parts, *TRICKS_BY_ROLE], help="a role stands for its tricks")
    parser.add_argument("--ccl", default="ccl")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed; the default run was not used in tuning")
    parser.add_argument("--games", type=int, default=4000, help="in each run")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which are then reused; empty it after a rebuild")
    parser.add_argument("--trick", action="append", help="such as 'talk=silent walk=shy', in place of a role's own list")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    arena = Arena(options.ccl, options.seed, options.games, options.keep)
    for name in options.parts:
        if name in parts:
            parts[name](arena)
        else:
            tricks(arena, name, options.trick)


if __name__ == "__main__":
    main()
