import { Answers } from "./answers.js";
import { Core, type Exports, uint16 } from "./core.js";
import { Driver, type WebSocketClass } from "./driver.js";
import { type Event, type Events, type PlayerId, RingsideError } from "./events.js";
import { World } from "./world.js";

export interface Options {
  /** Numbers with dots, such as "1.4.2". A host can refuse a version that is too old. */
  gameVersion?: string;
  /** Wait for `enter` after a match is found. */
  manualEnter?: boolean;
  /** Needed before Node 22, which has none of its own. */
  WebSocket?: WebSocketClass;
  /** The compiled `ringside.wasm`. By default it is loaded from beside this script. */
  wasm?: WebAssembly.Module;
}

export type Identity = { name: string; password: string } | { jwt: string };
export type Credentials =
  | { device: string }
  | { name: string; password: string; create?: boolean }
  | { jwt: string }
  | { token: Uint8Array };

const manualEnterFlag = 2;

/**
 * One player. It connects at the first request, and resumes by itself after a lost connection.
 * A request's promise gives its answer, which is an event too, or fails with a RingsideError.
 */
export class Client {
  readonly world: World;
  readonly #core: Core;
  readonly #handle: number;
  readonly #driver: Driver;
  readonly #answers = new Answers();
  readonly #listeners = new Map<keyof Events, Set<(event: never) => void>>();
  #player?: PlayerId;
  #closed = false;

  /** `url` is the host's WebSocket port, as `ws://HOST:PORT` or `wss://HOST:PORT`. */
  static async create(url: string, options: Options = {}): Promise<Client> {
    const Socket: WebSocketClass | undefined = options.WebSocket ?? globalThis.WebSocket;
    if (!Socket)
      throw new TypeError("there is no WebSocket here: install `ws`, and pass it as options.WebSocket");
    if (!/^wss?:\/\//i.test(url)) throw new TypeError(`${url} does not start with ws:// or wss://`);
    // Another host of the world takes the place of HOST:PORT.
    const connect = (server: string) =>
      new Socket(server === "" ? url : url.replace(/\/\/[^/?#]*/, () => `//${server}`)) as WebSocket;
    return new Client(await Core.create(options.wasm), connect, options);
  }

  private constructor(core: Core, connect: (server: string) => WebSocket, options: Options) {
    const flags = options.manualEnter ? manualEnterFlag : 0;
    this.#core = core;
    this.#handle = core.scoped(() => core.c.ringside_driven_new(flags, core.putText(options.gameVersion)));
    this.#driver = new Driver(core, this.#handle, connect, (event) => this.#hear(event));
    this.world = new World(core, this.#handle, this.#driver);
  }

  /** Of the latest login. */
  get player(): PlayerId | undefined {
    return this.#player;
  }

  /** Returns a function that ends the listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Event<Name>) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** The next such event. Several can arrive together, so ask before the request that leads to it. */
  next<Name extends keyof Events>(
    name: Name,
    accepts?: (event: Event<Name>) => boolean,
  ): Promise<Event<Name>> {
    return this.#await([name], undefined, accepts);
  }

  login(given: Credentials): Promise<Event<"loggedIn">> {
    return this.#request(["loggedIn"], (c, handle, text) => {
      if ("device" in given) return c.ringside_login_device(handle, text(given.device));
      if ("jwt" in given) return c.ringside_login_jwt(handle, text(given.jwt));
      if ("token" in given)
        return c.ringside_login_token(handle, this.#core.put(given.token), given.token.length);
      return c.ringside_login_password(handle, text(given.name), text(given.password), given.create ? 1 : 0);
    });
  }

  /** Lets this player also log in that way. */
  async link(identity: Identity): Promise<void> {
    await this.#request(["linked"], (c, handle, text) =>
      "jwt" in identity
        ? c.ringside_link_jwt(handle, text(identity.jwt))
        : c.ringside_link_password(handle, text(identity.name), text(identity.password)),
    );
  }

  /** Revokes the player's session tokens. */
  async logOut(): Promise<void> {
    await this.#request(["kicked"], (c, handle) => c.ringside_log_out(handle));
  }

  setName(name: string): Promise<Event<"profile">> {
    return this.#request(["profile"], (c, handle, text) => c.ringside_set_name(handle, text(name)));
  }

  profile(): Promise<Event<"profile">> {
    return this.#request(["profile"], (c, handle) => c.ringside_profile(handle));
  }

  /** `private` opens a private room, whose code the answer brings. `code` joins one. */
  queue(mode: string, room: { private?: boolean; code?: string } = {}): Promise<Event<"queued">> {
    return this.#request(["queued"], (c, handle, text) =>
      c.ringside_queue(handle, text(mode), room.private ? 1 : 0, text(room.code)),
    );
  }

  cancel(): Promise<Event<"settled" | "refunded">> {
    return this.#request(["settled", "refunded"], (c, handle) => c.ringside_cancel(handle));
  }

  enter(): Promise<Event<"entered">> {
    return this.#request(["entered"], (c, handle) => c.ringside_enter(handle));
  }

  leave(): Promise<Event<"settled" | "refunded">> {
    return this.#request(["settled", "refunded"], (c, handle) => c.ringside_leave(handle));
  }

  createParty(): Promise<Event<"party">> {
    return this.#request(
      ["party"],
      (c, handle) => c.ringside_party_create(handle),
      (party) => party.members[0] === this.#player,
    );
  }

  joinParty(code: string): Promise<Event<"party">> {
    return this.#request(
      ["party"],
      (c, handle, text) => c.ringside_party_join(handle, text(code)),
      (party) => party.code !== "",
    );
  }

  leaveParty(): Promise<Event<"party">> {
    return this.#request(
      ["party"],
      (c, handle) => c.ringside_party_leave(handle),
      (party) => party.code === "",
    );
  }

  kickFromParty(player: PlayerId): Promise<Event<"party">> {
    return this.#request(
      ["party"],
      (c, handle) => c.ringside_party_kick(handle, player),
      (party) => !party.members.includes(player),
    );
  }

  /** How many of the best, and how many on each side of this player. */
  leaderboard(top = 10, around = 5): Promise<Event<"leaderboard">> {
    return this.#request(["leaderboard"], (c, handle) =>
      c.ringside_leaderboard(handle, uint16("top", top), uint16("around", around)),
    );
  }

  /** A request to a game's lobby, such as its shop. It takes effect once. */
  call(game: string, type: number, payload: Uint8Array): Promise<Event<"answer">> {
    return this.#request(["answer"], (c, handle, text) =>
      c.ringside_call(handle, text(game), uint16("type", type), this.#core.put(payload), payload.length),
    );
  }

  /** An input for the game. False, with an `error` event, when it can be neither sent nor kept. */
  send(type: number, payload: Uint8Array): boolean {
    return (
      this.#run((c, handle) =>
        c.ringside_send(handle, uint16("type", type), this.#core.put(payload), payload.length),
      ) !== 0
    );
  }

  /** An input that asks to walk to a cell. */
  move(x: number, y: number): boolean {
    return this.#run((c, handle) => c.ringside_move(handle, uint16("x", x), uint16("y", y))) !== 0;
  }

  /** Drops the connection for good. The host holds a seat as for any player who dropped. */
  close(): void {
    this.#closed = true;
    this.#driver.stop();
    this.#answers.fail(closedError());
  }

  #run(call: CoreCall): number {
    if (this.#closed) throw closedError();
    return this.#driver.run(() => call(this.#core.c, this.#handle, (text) => this.#core.putText(text)));
  }

  async #request<Name extends keyof Events>(
    answers: Name[],
    call: CoreCall,
    accepts?: (event: Event<Name>) => boolean,
  ): Promise<Event<Name>> {
    return this.#await(answers, this.#run(call) >>> 0, accepts);
  }

  #await<Name extends keyof Events>(
    names: Name[],
    request?: number,
    accepts: (event: Event<Name>) => boolean = () => true,
  ): Promise<Event<Name>> {
    if (this.#closed) return Promise.reject(closedError());
    const isAnswer = (event: Event) => names.includes(event.event as Name) && accepts(event as Event<Name>);
    return this.#answers.wait(isAnswer, request) as Promise<Event<Name>>;
  }

  #hear(event: Event): void {
    if (event.event === "loggedIn") this.#player = event.player;
    if (this.#answers.hear(event)) return;
    for (const listener of [...(this.#listeners.get(event.event) ?? [])]) {
      try {
        listener(event as never);
      } catch (failure) {
        // It is reported as uncaught, and costs no other listener its events.
        queueMicrotask(() => {
          throw failure;
        });
      }
    }
  }
}

type CoreCall = (c: Exports, handle: number, text: (text?: string) => number) => number;

function closedError(): RingsideError {
  return new RingsideError("closed", "the client is closed");
}
