import { type Event, RingsideError } from "./events.js";

interface Waiter {
  /** Absent if the caller waits for an event and made no request. */
  request?: number;
  accepts: (event: Event) => boolean;
  resolve: (event: Event) => void;
  reject: (failure: RingsideError) => void;
}

/** Resolves or rejects the promises that wait for events. */
export class Answers {
  #waiters = new Set<Waiter>();
  /** The last event, if it was a fatal error. It explains the disconnection that follows. */
  #fatal?: RingsideError;

  wait(accepts: Waiter["accepts"], request?: number): Promise<Event> {
    return new Promise((resolve, reject) => this.#waiters.add({ request, accepts, resolve, reject }));
  }

  /** True if the event is an error that has rejected a request's promise. */
  hear(event: Event): boolean {
    // Only errors carry a request's id. An answer goes to the oldest request, but an outcome ends them all.
    const isShared = event.event === "settled" || event.event === "refunded" || event.event === "kicked";
    let isAnswered = false;
    for (const waiter of this.#waiters) {
      const isRequest = waiter.request !== undefined;
      if (event.event === "error" && event.request === waiter.request) {
        this.#waiters.delete(waiter);
        waiter.reject(new RingsideError(event.code, event.message, event.retryAfter));
        return true;
      }
      if ((isRequest && isAnswered) || !waiter.accepts(event)) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(event);
      isAnswered ||= isRequest && !isShared;
    }

    if (event.event === "unreachable") this.fail(new RingsideError("unreachable", event.reason));
    if (event.event === "disconnected" && !event.reconnecting) {
      this.fail(this.#fatal ?? new RingsideError("disconnected", event.reason));
    }
    const isFatal = event.event === "error" && event.fatal;
    this.#fatal = isFatal ? new RingsideError(event.code, event.message, event.retryAfter) : undefined;
    return false;
  }

  fail(failure: RingsideError): void {
    for (const waiter of this.#waiters) waiter.reject(failure);
    this.#waiters.clear();
  }
}
