// Formats the size of a file.

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const [unit, name] = bytes < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  // Rounded up, so that a file just over a limit does not read as the limit itself.
  return `${Math.ceil((bytes / unit) * 10) / 10}\u00a0${name}`;
}
