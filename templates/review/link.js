// The page's side of the conversation with the server.

const token = document.querySelector('meta[name="token"]').content;
const UNREACHED = "The server did not answer. Is findings serve still running?";

export class Link {
  version = -1;
  #queue = Promise.resolve();
  #refusals = 0;

  /** `onNews` is given each change, in order. `onTrouble` is told why there is none, or "" once there is again. */
  constructor(onNews, onTrouble) {
    this.onNews = onNews;
    this.onTrouble = onTrouble;
  }

  async listen() {
    for (;;) {
      const { refusal = "" } = await this.#ask("news");
      this.onTrouble(refusal);
      if (refusal) await new Promise((again) => setTimeout(again, 1000));
    }
  }

  /** Choices go one by one. Those made before a refusal was seen are dropped with it, and resolve to null. */
  choose(choice) {
    const refusals = this.#refusals;
    return (this.#queue = this.#queue.then(async () => {
      if (refusals !== this.#refusals) return null;
      const reply = await this.#ask("choices", { method: "POST", body: JSON.stringify(choice) });
      if (reply.refusal) this.#refusals += 1;
      return reply;
    }));
  }

  async #ask(what, options) {
    let reply;
    try {
      const headers = { "X-Findings-Token": token, "Content-Type": "application/json" };
      const response = await fetch(`${location.pathname}/${what}?${this.version}`, { headers, ...options });
      // A server that was started again has another token.
      if (response.status === 403 && what === "news") location.reload();
      reply = response.status === 403 ? { refusal: "The server does not know this page." } : await response.json();
    } catch {
      return { refusal: UNREACHED };
    }
    if (reply.news?.version > this.version) {
      this.version = reply.news.version;
      this.onNews(reply.news);
    }
    return reply;
  }
}
