// Shows a quiz. Each question is a list of variants; a choice has only one.

function start(root, questions) {
  const copy = (name) => root.querySelector(`template.${name}`).content.cloneNode(true);
  const firstTries = questions.map(() => null);
  const turns = questions.map(() => 0);
  const items = questions.map((variants, place) => {
    root.querySelector(".questions").append(copy("question"));
    const item = root.querySelector(".questions").lastElementChild;
    root.querySelector(".key ol").append(document.createElement("li"));
    item.querySelector(variants[0].options ? ".typed" : ".options").remove();
    item.querySelector(".another").hidden = variants.length === 1;
    item.querySelector(".another").addEventListener("click", () => {
      ask(place, turns[place] + 1);
      item.querySelector("input").focus();
    });
    item.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      check(place);
    });
    return item;
  });

  function ask(place, turn) {
    turns[place] = turn % questions[place].length;
    firstTries[place] = null;
    const [item, question] = [items[place], questions[place][turns[place]]];
    item.querySelector("form").reset();
    item.querySelector("legend").textContent = question.question;
    Object.assign(item.querySelector("img"), question.figure, { hidden: !question.figure });
    item.querySelector(".options")?.replaceChildren(...question.options.map(optionLabel));
    item.querySelector(".verdict").textContent = "";
    Object.assign(item.querySelector(".working"), { hidden: true, open: false });
    item.querySelector(".working div").textContent = question.working;
    root.querySelector(".key ol").children[place].textContent = rightAnswer(question);
    showScore();
  }

  function optionLabel({ text }) {
    const label = copy("option");
    label.querySelector("span").textContent = text;
    return label;
  }

  function check(place) {
    const [item, question] = [items[place], questions[place][turns[place]]];
    const inputs = [...item.querySelectorAll("input")];
    const chosen = inputs.findIndex((input) => input.checked);
    const { right, why } = question.options
      ? markChoice(question, chosen)
      : markNumber(question, inputs[0].value);
    const verdict = item.querySelector(".verdict");
    verdict.dataset.right = right;
    verdict.textContent = right === null ? why : `${right ? "✓ Right." : "✗ Not right."} ${why}`;
    if (right !== null && !question.options) {
      Object.assign(item.querySelector(".working"), { hidden: false, open: right });
    }
    firstTries[place] ??= right;
    showScore();
  }

  function showScore() {
    const count = (result) => firstTries.filter((first) => first === result).length;
    const left = count(null) ? ` ${count(null)} still to answer.` : "";
    root.querySelector(".score").textContent =
      `Score: ${count(true)} of ${questions.length} right at the first try.${left}`;
  }

  root.querySelector(".again").addEventListener("click", () => {
    turns.forEach((turn, place) => ask(place, turn + 1));
    items[0].querySelector("input").focus();
  });
  questions.forEach((_, place) => ask(place, 0));
}
