// The button that hashes a finding's result files, and those that it quotes, and compares them with the ledger.

const AT_ONCE = 16;

// Only this is evidence against the site. Any other failure means that nothing was learnt.
class Altered extends Error {}

async function download(url) {
  let bytes;
  try {
    const response = await fetch(url, { cache: "no-store" });
    if (!response.ok) throw new Error(`status ${response.status}`);
    bytes = await response.arrayBuffer();
  } catch (error) {
    throw new Error(`${url.split("/").pop().slice(0, 40)} could not be fetched (${error.message})`);
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { hash, text: () => new TextDecoder().decode(bytes) };
}

async function stored(folder, hash, suffix = "") {
  const file = await download(`${root}ledger/${folder}/${hash.slice(0, 2)}/${hash}${suffix}`);
  if (file.hash !== hash) throw new Altered(`the ledger’s file ${hash.slice(0, 12)} was changed`);
  return JSON.parse(file.text());
}

// The hash to compare with comes from the log, through the entry and its details, and not from this page.
async function recordedHash(source, log) {
  if (!log.includes(`${source.entry}  entries/`)) throw new Altered(`its ${source.quoted ? "version" : "run"} is not in the log`);
  const { data } = await stored("objects", (await stored("entries", source.entry, ".json")).details);
  const runs = source.quoted ? (await stored("objects", data.document)).runs : [data];
  const output = runs.flatMap((run) => run.outputs ?? run.output ?? []).findLast(({ name }) => name === source.name);
  if (!output) throw new Altered("the ledger records no such result");
  return output.sha256;
}

async function requireHash(url, recorded, path = "") {
  const { hash } = await download(url);
  if (hash !== recorded) throw new Altered(`${path} differs from the ledger: ${hash.slice(0, 16)}, not ${recorded.slice(0, 16)}`.trim());
}

// A folder's object lists the record of each file, and an open file's record gives its hash.
async function checkFolder(files, recorded, advance) {
  const listed = new Set((await stored("objects", recorded)).files.map((file) => file.member));
  const failures = [];
  async function check([record, url]) {
    if (!listed.has(record)) throw new Altered(`${url.split("/").pop()} is not in the recorded folder`);
    const { path, sha256 } = await stored("objects", record);
    await requireHash(url, sha256, path);
  }
  for (let start = 0; start < files.length; start += AT_ONCE) {
    const some = files.slice(start, start + AT_ONCE);
    await Promise.all(some.map((file) => check(file).catch((error) => failures.push(error))));
    advance(some.length);
  }
  if (failures.length) throw failures.find((error) => error instanceof Altered) ?? failures[0];
  return files.length < listed.size ? ` in every open file (${files.length} of ${listed.size})` : " in every file";
}

async function verdictOn(source, log, advance) {
  const name = source.quoted ? `${source.file} of ${source.quoted}` : source.file;
  try {
    const recorded = await recordedHash(source, (await log).text());
    const extent = source.files ? await checkFolder(source.files, recorded, advance) : await requireHash(source.url, recorded);
    return ["same", `✓ ${name} matches the ledger${extent ?? ""}, ${recorded.slice(0, 16)}`];
  } catch (error) {
    if (error instanceof Altered) return ["different", `✗ ${name}: ${error.message}`];
    return ["unfetched", `? ${name} was not checked: ${error.message}. That does not show that it was altered; try again.`];
  }
}

function summaryOf(list) {
  const count = (name) => list.querySelectorAll(`.${name}`).length;
  const closed = Object.values(sources).filter((source) => source.is_closed).length;
  return [
    `${count("same")} of ${counted(list.children.length, "result")} matched.`,
    count("different") && `${count("different")} did not.`,
    count("unfetched") && `${count("unfetched")} could not be checked.`,
    closed && `${counted(closed, "closed result")} cannot be checked here.`,
  ].filter(Boolean).join(" ");
}

function setUpRehash(box) {
  const [button, list] = [box.querySelector("button"), box.querySelector("ul")];
  const open = Object.values(sources).filter((source) => source.entry).sort((one, other) => ("quoted" in one) - ("quoted" in other));
  const filesOf = (source) => source.files?.length ?? 1;
  const max = open.reduce((sum, source) => sum + filesOf(source), 0);
  const [bar, said] = [element("progress", { max, hidden: true, ariaLabel: "Files checked" }), element("p", { role: "status" })];
  button.after(bar);
  list.after(said);
  box.hidden = false;
  function show(done) {
    bar.value = done;
    said.textContent = `Checked ${done} of ${counted(max, "file")}…`;
  }
  button.onclick = async () => {
    if (!bar.hidden) return;
    list.replaceChildren();
    if (fromDisk || !crypto.subtle) return list.append(element("li", {}, "This check needs the site on a web server, over HTTPS or on localhost."));
    [bar.hidden, button.ariaDisabled] = [false, "true"];
    show(0);
    const log = download(`${root}ledger/log.txt`);
    for (const source of open) {
      const before = bar.value;
      const [className, words] = await verdictOn(source, log, (files) => show(bar.value + files));
      list.append(element("li", { className }, words));
      show(before + filesOf(source));
    }
    [bar.hidden, button.ariaDisabled, said.textContent] = [true, null, summaryOf(list)];
  };
}

document.querySelectorAll(".rehash").forEach(setUpRehash);
