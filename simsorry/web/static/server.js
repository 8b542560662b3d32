/** Talks to the server, whose every answer is a stream of JSON lines, and says so on the page when it has gone. */

/** @import { Message, Offer } from "./types.js" */

import { byId, capitalised } from "./dom.js";

const GONE =
  "The server has stopped. Nothing is lost: games are saved after every move, and this page keeps its position and " +
  "its design. Run simsorry serve again to go on.";
const CHECK_EVERY = 2000;

/** @param {string | null} trouble */
function showConnection(trouble) {
  const banner = byId("connection");
  if (trouble && trouble !== banner.textContent) banner.textContent = trouble;
  banner.hidden = !trouble;
}

/**
 * @param {ReadableStream<BufferSource>} body
 * @returns {AsyncGenerator<Message>}
 */
async function* messagesIn(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unread + piece.value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * Yields the messages of an answer. If the server cannot be reached, it says so on the page, and the last is null.
 * @param {string} name
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Message | null>}
 */
async function* answerTo(name, request, signal) {
  try {
    const headers = { "content-type": "application/json" };
    const answer = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(request), signal });
    if (answer.ok && answer.body) {
      for await (const message of messagesIn(answer.body)) {
        yield message.error ? { error: `${capitalised(message.error.replace(/\.$/, ""))}.` } : message;
      }
    } else if (answer.status === 403) {
      showConnection(await answer.text());
      yield null;
    } else {
      yield { error: await answer.text() };
    }
  } catch {
    if (!signal.aborted) showConnection(GONE);
    yield null;
  }
}

/** A line to the server that carries one request at a time. A new one cancels the last, and with it its work. */
export class Channel {
  #current = new AbortController();

  cancel() {
    this.#current.abort();
  }

  /**
   * Passes each message of the answer on, and then says whether it came to its end with no error.
   * @param {string} name
   * @param {object} request
   * @param {(message: Message) => void} onMessage
   */
  async ask(name, request, onMessage) {
    this.cancel();
    const { signal } = (this.#current = new AbortController());
    let isWhole = true;
    for await (const message of answerTo(name, request, signal)) {
      if (!message || signal.aborted) return false;
      isWhole &&= !message.error;
      onMessage(message);
    }
    return isWhole && !signal.aborted;
  }
}

/**
 * Asks the server for its offer again and again. It passes the offer on at first, and whenever the server is back.
 * @param {(offer: Offer) => void} onConnected
 */
export async function keepInTouch(onConnected) {
  const channel = new Channel();
  for (let isFirst = true; ;) {
    await channel.ask("offer", {}, ({ offer }) => {
      if (!offer || (!isFirst && byId("connection").hidden)) return;
      isFirst = false;
      showConnection(null);
      onConnected(offer);
    });
    await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY));
  }
}
