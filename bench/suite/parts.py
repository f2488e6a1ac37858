"""The suite's parts, and the commands that make up each."""
from dataclasses import dataclass
from enum import Enum, auto


class Output(Enum):
    GOOGLE_BENCHMARK = auto()
    RELAY = auto()
    JSON = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Command:
    flags: str = ""
    # Set where a part tries several loads.
    clients: int = 0


@dataclass(frozen=True)
class Part:
    title: str
    program: str
    output: Output
    commands: tuple[Command, ...] = (Command(),)
    # Quick mode runs the others only when they are named.
    is_short: bool = True


def all_parts(quick: bool, peers: bool) -> dict[str, Part]:
    def pick(full: str, short: str) -> tuple[Command, ...]:
        return (Command(short if quick else full),)

    def micro(title: str, program: str) -> Part:
        return Part(title, program, Output.GOOGLE_BENCHMARK, pick(
            "--benchmark_repetitions=5 --benchmark_enable_random_interleaving", "--benchmark_min_time=0.05"))

    def relay(title: str, commands: tuple[Command, ...], is_short: bool = True) -> Part:
        return Part(title, "relay_bench", Output.RELAY, commands, is_short)

    ticked = "--tick-ms 50 --servers floor,ringside" + (",colyseus" if peers else "")
    at_once = "--tick-ms 0 --servers floor,ringside" + (",colyseus,nats" if peers else "")
    window = "--warm-up 0.5 --seconds 1" if quick else "--warm-up 2 --seconds 3"
    steady = f"--clients 1000 --rounds 2 {window}" if quick else "--clients 2000 --rounds 5 --seconds 5"
    search = f"--capacity {window} " + ("--rounds 1 --steps 3" if quick else "--rounds 3 --steps 7")
    loads = (250, 1000, 2000) if quick else (500, 1000, 2000, 3000, 4000, 6000)
    sweep = tuple(Command(f"{ticked} {window} --rounds {1 if quick else 3} --clients {clients}", clients)
                  for clients in loads)

    return {
        "ring": micro("Rings between two processes", "ring_bench"),
        "matcher": micro("Matchers", "matcher_bench"),
        "path": Part("Paths", "path_bench", Output.TEXT, is_short=False),
        "world": micro("The world's tick", "world_bench"),
        "relay": relay("Relay, 50 ms tick, 10 messages a second", (Command(f"{ticked} {steady}"),)),
        "relay-at-once": relay("Relay at once, 2 messages a second",
                               (Command(f"{at_once} {steady} --rate 2"),)),
        "capacity": relay("Clients a core, 50 ms tick", (Command(f"{ticked} {search} --clients 2000"),)),
        "capacity-at-once": relay("Clients a core, at once",
                                  (Command(f"{at_once} {search} --clients 1000"),), is_short=False),
        "sweep": relay("Relay under rising load, 50 ms tick", sweep),
        "transport": Part("TCP, WebSocket and TLS", "transport_bench", Output.TEXT,
                          pick("", "--players 200 --seconds 1 --rounds 1 --idle-players 500")),
        "login": Part("Logins", "login_bench", Output.TEXT, is_short=False),
        "queue": Part("From Queue to Entered", "queue_bench", Output.GOOGLE_BENCHMARK, is_short=False),
        "idle": Part("An idle host", "idle_bench", Output.GOOGLE_BENCHMARK, is_short=False),
        "misbehaving": Part("Misbehaving clients", "misbehaving_bench", Output.TEXT, is_short=False),
        "big": Part("Big Challenge", "big_bench", Output.JSON, is_short=False),
    }
