// A room's links carry its id and a key in the fragment, which is never sent to a server.

const given = new URLSearchParams(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());

export const link = Object.fromEntries(given);
export const isWhole = Boolean(link.room && link.key);
