// Marks one answer. A mark is {right, why}, where right is null if there was nothing to mark.

function markChoice(question, place) {
  return question.options[place] ?? { right: null, why: "Choose an option first." };
}

function markNumber(question, text) {
  const given = readNumber(text, question.decimals);
  if (!Number.isFinite(given)) return { right: null, why: "Type a number, such as 4.5 or 9/2." };
  const matches = (value) => agrees(given, value, question.decimals);
  if (matches(question.answer)) return { right: true, why: "" };
  const mistake = question.slips.find(({ value }) => matches(value));
  return { right: false, why: mistake?.why ?? "Try again, or open the worked answer." };
}

/** Reads 4.5, 4,5 and 9/2; and 1,000 where a whole number is asked for. */
function readNumber(text, decimals) {
  const plain = text.trim().replace("−", "-");
  if (decimals === 0 && /^\d{1,3}([, ]\d{3})+$/.test(plain)) return +plain.replace(/\D/g, "");
  const parts = plain.split("/").map((part) => part.trim().replace(",", "."));
  if (parts.length > 2 || !parts.every((part) => /^[-+]?(\d+\.?\d*|\.\d+)$/.test(part))) return NaN;
  return parts[0] / (parts[1] ?? 1);
}

/** Equal after rounding. A count must be exact. */
function agrees(given, value, decimals) {
  const tolerance = decimals === 0 && Number.isInteger(value) ? 0 : 0.5 * 10 ** -decimals;
  return Math.abs(given - value) <= tolerance + 1e-9;
}

function rightAnswer(question) {
  if (!question.options) return `${+question.answer.toFixed(question.decimals)}. ${question.working}`;
  const { text, why } = question.options.find((option) => option.right);
  return `${text.replace(/\.$/, "")}. ${why}`;
}
