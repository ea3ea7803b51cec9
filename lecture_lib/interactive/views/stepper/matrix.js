// The proximity matrix, with its closest pair or its new row marked.

function drawMatrix(table, quantity, { names, matrix, closest, fresh }) {
  add(emptied(table), "caption", {}, `Proximity matrix: ${quantity}, to two decimals`);
  const head = add(add(table, "thead"), "tr");
  add(head, "td");
  for (const name of names) add(head, "th", { scope: "col" }, name);

  const body = add(table, "tbody");
  matrix.forEach((entries, i) => {
    const row = add(body, "tr");
    add(row, "th", { scope: "row" }, names[i]);
    entries.forEach((entry, j) => {
      const cell = add(row, "td", {}, entry);
      if (i === j) cell.className = "diagonal";
      else if (closest.includes(i) && closest.includes(j)) cell.className = "closest";
      else if (closest.includes(i)) cell.className = "merging";
      else if (i === fresh || j === fresh) cell.className = "fresh";
    });
  });
}
