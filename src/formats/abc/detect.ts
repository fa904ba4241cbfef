/** Whatever follows it, since a key that is not understood is a repair and not another format. */
const KEY = /^[ \t]*K:(?![|:\\/])/m;
const PLAIN_KEY = /^[ \t]*K:[ \t]*([A-H]|[a-g][#b]?m?\b|none|clef|treble|bass|alto|perc|%|$)/m;
const HEADER = /^[ \t]*[XTML]:/m;
const NUMBER = /^[ \t]*X:[ \t]*\d+[ \t]*$/m;
/** A model's sample may have a key and bars, and no other field. */
const KEY_AND_BARS = /^[ \t]*K:[^\r\n]{0,200}\s{1,9}[^\r\n|]{0,200}\|/m;

/** The fields of folk-rnn's tokens, which may stand on one line with the music. */
export const LEADING_FIELDS = /^(?:<s> )?((?:\[?[LMK]:[^\s|\]]{1,12}\]?(?: |$)){1,4})/;
const ONE_LINE_TUNE = /^(?:<s> )?(?:\[?[LM]:\S{1,12}\s){1,2}\[?K:[A-G]\S{0,9}\s[^\r\n|]{0,200}\|/m;

/** Whether the start of a text is ABC. A tune often lacks its number, but never its key. */
export const isAbc = (text: string): boolean =>
  (PLAIN_KEY.test(text) && (HEADER.test(text) || KEY_AND_BARS.test(text))) ||
  (KEY.test(text) && NUMBER.test(text)) ||
  ONE_LINE_TUNE.test(text);
