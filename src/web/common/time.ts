/** `4:05`, or `1:04:05`. */
export function formatDuration(seconds: number): string {
  const two = (part: number) => String(Math.floor(part % 60)).padStart(2, '0');
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}:${two(seconds)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}
