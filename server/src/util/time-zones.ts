/** The tz database's names without an area. It adds no more, while Node takes abbreviations such as PST too. */
const BARE = `CET CST6CDT Cuba EET EST EST5EDT Egypt Eire Factory GB GB-Eire GMT GMT+0 GMT-0 GMT0 Greenwich HST Hongkong
  Iceland Iran Israel Jamaica Japan Kwajalein Libya MET MST MST7MDT NZ NZ-CHAT Navajo PRC PST8PDT Poland Portugal ROC ROK
  Singapore Turkey UCT UTC Universal W-SU WET Zulu localtime posixrules`.split(/\s+/);

/** Zones that are newer than the oldest Node that we run on. */
const RECENT = ['America/Coyhaique'];

/** Whether Go finds a zone of this name. It reads a file, so case matters, which it does not to Node. */
export function isTimeZone(text: string): boolean {
  const name = text.replace(/^(?:posix|right)\//, '');
  if (!name.includes('/')) return BARE.includes(name);
  if (RECENT.includes(name)) return true;
  if (/(?:^|\/)[^A-Z]/.test(name)) return false;
  try {
    const known = Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    return known === name || known.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
