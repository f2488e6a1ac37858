import { element, setText } from "./dom";
import { type Match, stunRestMs } from "./match";
import { colourOf } from "./palette";

function part(tag: string, text: string | number): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: String(text) });
}

/** The best few, and the player wherever it stands. */
export function listStandings(list: HTMLElement, match: Match, best: number): void {
  const rows = match.ranking().flatMap((contestant, index) => {
    const isOwn = contestant.seat === match.entry.seat;
    if (index >= best && !isOwn) return [];
    const [row, rank, dot] = [part("li", ""), part("span", index + 1), part("i", "")];
    row.classList.toggle("own", isOwn);
    rank.className = "rank";
    dot.style.background = colourOf(match, contestant);
    row.append(rank, dot, part("bdi", contestant.name), part("b", contestant.points));
    return [row];
  });
  list.replaceChildren(...rows);
}

export function showScores(match: Match): void {
  const { ours, theirs } = match.teamPoints();
  setText("#points", match.points);
  setText("#teams", match.hasTeams ? `Us ${ours} : ${theirs} Them` : "");
  listStandings(element("standings"), match, Math.min(innerWidth, innerHeight) < 500 ? 4 : 6);
}

/** What changes with time. */
export function showClocks(match: Match): void {
  const time = match.client.world.time;
  const seconds = Math.max(0, Math.ceil(((match.endsAt ?? time) - time) / 1000));
  setText("#time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  element("time").classList.toggle("ending", seconds <= 10);

  const stun = element<HTMLButtonElement>("stun");
  stun.disabled = match.stunTarget() === undefined;
  stun.style.setProperty("--charge", Math.min(1, 1 - (match.mayStunAt - time) / stunRestMs).toFixed(2));

  // The canvas has no elements, so this is what tests and other tools can read of it.
  const self = match.self();
  const { dataset } = element("arena");
  dataset.seat = `${match.entry.room}/${match.entry.seat}`;
  dataset.cell = self && !self.walking && match.client.world.width > 0 ? `${self.x},${self.y}` : "";
}

export function verdictOf(match: Match | undefined): string {
  if (!match || match.contestants.size === 0) return "You were away";
  if (!match.hasTeams) return `${match.points} ${match.points === 1 ? "point" : "points"}`;
  const { ours, theirs } = match.teamPoints();
  return `Us ${ours} : ${theirs} Them`;
}
