import { concat, mapLiterals, show, suffixOf, type Text } from "../../../../language/mod.ts";
import type { Call, Table } from "../call.ts";
import { Options } from "../options.ts";
import { after, isAmong, literal } from "../words.ts";

const TAR_VALUED = `-f --file -C --directory -T --files-from -X --exclude --strip-components --transform --to-command
  --checkpoint-action -I --use-compress-program --owner --group --mtime`;

function unpack(call: Call, archive: Text, directory: Text): Text {
  return call.write(directory, call.transform(call.read(archive)), { beneath: true });
}

function tar(call: Call): Text | undefined {
  const [first = "", ...rest] = call.args;
  // In the old style the letters come without a dash, and their values follow in order.
  const letters = /^[a-zA-Z]+$/.test(literal(first)) ? literal(first).split("") : undefined;
  const spelt = letters?.flatMap((letter) => [`-${letter}`, ...(isAmong(letter, "f C T X") ? rest.splice(0, 1) : [])]);
  const options = new Options(spelt ? [...spelt, ...rest] : call.args, TAR_VALUED);
  for (const command of options.values("--to-command -I --use-compress-program")) call.shell(command);
  for (const action of options.values("--checkpoint-action")) call.shell(after(action, /^exec=/) ?? "");
  const archive = options.value("-f --file") ?? "-";
  const directory = options.value("-C --directory");
  if (options.has("-x --extract --get"))
    return unpack(call, archive, options.has("-O --to-stdout") ? "-" : (directory ?? "."));
  if (!options.has("-c --create -r --append -u")) return undefined;
  const packed = options.operands.map((path) => call.with([], directory).read(path));
  return call.write(archive, call.transform(...packed));
}

function zip(call: Call): Text {
  const end = call.args.indexOf("-x");
  const [archive = "-", ...files] = new Options(end < 0 ? call.args : call.args.slice(0, end), "-P -b").operands;
  return call.write(archive, call.transform(call.readAll(files)));
}

function unzip(call: Call): Text | undefined {
  const options = new Options(call.args, "-d -P");
  if (options.has("-l -t -v")) return undefined;
  return unpack(call, options.operands[0] ?? "-", options.has("-p -c") ? "-" : (options.value("-d") ?? "."));
}

function sevenZip(call: Call): Text | undefined {
  const options = new Options(call.args, "-o -p");
  const [verb, archive = "-", ...files] = options.operands;
  if (verb === "a") return call.write(archive, call.transform(call.readAll(files)));
  return verb === "x" || verb === "e" ? unpack(call, archive, options.value("-o") ?? ".") : undefined;
}

function compressor(call: Call): Text {
  const options = new Options(call.args, "-o -S");
  const expands = options.has("-d --decompress") || /un|cat$/.test(call.name);
  if (options.operands.length === 0 || options.has("-c --stdout") || call.name.endsWith("cat")) {
    const data = call.readAll(options.operands);
    // Compressed bytes that stand in the file itself are hidden as well as any others.
    return expands && call.input !== undefined && data !== "" && !show(data).includes("*")
      ? call.decode(data)
      : call.transform(data);
  }
  for (const path of options.operands) {
    const shorten = (piece: string): string => (piece === suffixOf(path) ? piece.replace(/\.\w+$/, "") : piece);
    const ending = { gzip: ".gz", pigz: ".gz", bzip2: ".bz2", zstd: ".zst" }[call.name] ?? `.${call.name}`;
    call.write(
      options.value("-o") ?? (expands ? mapLiterals(path, shorten) : concat(path, ending)),
      call.transform(call.read(path)),
    );
  }
  return "";
}

export const ARCHIVERS: Table = {
  "tar gtar bsdtar": tar,
  zip,
  unzip,
  "7z 7za 7zz": sevenZip,
  "gzip gunzip pigz zcat gzcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat lz4": compressor,
};
