(async () => {
  const data = JSON.parse(document.getElementById("data").textContent);
  const dialog = document.querySelector("dialog");

  function quote({ text, label, about }) {
    const [icon, colour] = data.looks[label] ?? ["", "gray"];
    const figure = Object.assign(document.createElement("figure"), { className: "post" });
    figure.style.setProperty("--tint", colour);
    const caption = [`${icon} ${label}`, about].filter(Boolean).join(" · ");
    figure.append(
      Object.assign(document.createElement("blockquote"), { textContent: text, dir: "auto" }),
      Object.assign(document.createElement("figcaption"), { textContent: caption }),
    );
    return figure;
  }

  function open(title, note, posts) {
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector(".note").textContent = note;
    dialog.querySelector(".posts").replaceChildren(...posts.map(quote));
    dialog.showModal();
    dialog.scrollTop = 0;
  }

  function pick({ title, sample, label, start, end }) {
    if (sample !== undefined) {
      const { total, posts } = data.samples[sample];
      const all = `${total.toLocaleString("en")} post${total === 1 ? "" : "s"}`;
      const note = posts.length < total ? `A sample of ${posts.length} of ${all}` : all;
      open(title, note, posts.map((number) => data.posts[number]));
    } else if (start !== undefined) {
      // Offsets count code points.
      open(title, "", [{ text: Array.from(data.document).slice(start, end).join(""), label }]);
    }
  }

  dialog.addEventListener("click", (event) => {
    if (event.target === dialog && event.offsetX < 0) dialog.close();
  });
  for (const button of document.querySelectorAll("[data-sample]")) {
    button.addEventListener("click", () => pick(button.dataset));
  }
  for (const holder of document.querySelectorAll("[data-chart]")) {
    const spec = data.charts[holder.dataset.chart];
    await moodlineChart.draw(holder, spec, { onPick: pick, land: data.land });
    await new Promise((resume) => setTimeout(resume)); // The first charts show at once.
  }
  document.body.dataset.drawn = "";
})();
