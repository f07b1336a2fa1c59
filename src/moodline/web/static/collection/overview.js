// A collection at a glance: its figures, timeline, distribution and posts.
import { counted, number, percent, signed } from "../lib/format.js";
import { html } from "../lib/ui.js";
import { Card, Figure } from "../parts/layout.js";
import { Label } from "../parts/mood.js";
import { amountsOf } from "./facts.js";
import { PostList } from "./posts.js";
import { NothingFound, StepSelect, Undated, ViewChart, useScope, useView } from "./scope.js";

function Figures({ tally }) {
  const { info, field } = useScope();
  const { posts, leading, valence } = tally ?? {};
  const amounts = tally ? amountsOf(tally) : {};
  const analysed = Object.values(amounts).reduce((sum, count) => sum + count, 0);
  const felt = analysed - (amounts.neutral ?? 0);
  const blank = "\u00a0";
  return html`
    <dl class="figures">
      <${Figure} name="Posts" about=${!tally ? blank
        : posts > analysed ? `${number(posts - analysed)} not analysed`
        : posts < info.posts ? `of ${number(info.posts)}` : `read by ${info.engines.join(", ")}`}>
        ${tally ? number(posts) : "–"}
      <//>
      <${Figure} name="Leading ${field}" about=${leading ? counted(amounts[leading], "post") : blank}>
        ${leading ? html`<${Label} label=${leading} />` : "–"}
      <//>
      <${Figure} name="Not neutral" about=${analysed ? counted(felt, "post") : blank}>
        ${analysed ? percent(felt / analysed) : "–"}
      <//>
      <${Figure} name="Mean valence, −1 to +1"
        about=${valence ? `95%: ${signed(valence.low)} to ${signed(valence.high)}` : blank}>
        ${valence ? signed(valence.value) : "–"}
      <//>
    </dl>`;
}

export default function Overview() {
  const { info, query, field } = useScope();
  const distribution = useView("distribution");
  const timeline = useView(info.first && "timeline", { step: query.step });
  const { data, charts } = distribution.answer ?? {};
  if (data?.posts === 0) return html`<${Card}><${NothingFound} /><//>`;
  const undated = timeline.answer?.data.undated;
  const leftOut = undated ? ` This one leaves out ${counted(undated, "post")} with no time.` : "";
  return html`
    <div class="cards">
      <${Card}><${Figures} tally=${data} /><//>
      <${Card} span="8" title="Over time" tools=${info.first && html`<${StepSelect} />`}
        about=${info.first && `Click any chart for the posts behind it.${leftOut}`}>
        ${info.first ? html`<${ViewChart} request=${timeline} name="timeline" />` : html`<${Undated} />`}
      <//>
      <${Card} span="4" title="Distribution" about="Posts by their leading ${field}.">
        ${(!charts || charts.distribution) && html`<${ViewChart} request=${distribution} name="distribution" />`}
        ${charts?.sentiment && html`<${ViewChart} request=${distribution} name="sentiment" />`}
      <//>
      <${Card} name="Posts"><${PostList} /><//>
    </div>`;
}
