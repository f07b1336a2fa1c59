// The review queue: the posts that the engine is least sure of, to confirm or correct.
import { collectionPath } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { useRequest } from "../lib/requests.js";
import { html, useState } from "../lib/ui.js";
import { Card } from "../parts/layout.js";
import { Answered, Empty } from "../parts/states.js";
import { Download } from "./actions.js";
import { Post, useOffset } from "./posts.js";
import { routeOf, useScope } from "./scope.js";

const PAGE = 10;

export default function Review() {
  const scope = useScope();
  const { info, field, noteEdit } = scope;
  const [skipped, setSkipped] = useOffset();
  // The list is not asked for again after each answer: posts would move under the reviewer's hand.
  const request = useRequest(routeOf(scope, "review", { offset: skipped, limit: PAGE }));
  const [answers, setAnswers] = useState({});
  function keep(post) {
    setAnswers((others) => ({ ...others, [post.number]: post }));
    noteEdit();
  }
  function restart(offset) {
    setSkipped(offset);
    request.reload();
    scrollTo(0, 0);
  }
  return html`
    <${Card} title="Least sure first"
      about="Pick each post’s right ${field}. Your answers count in every view, and export as training data."
      tools=${info.corrections > 0 && html`
        <${Download}
          href="${collectionPath(info.name)}/corrections">Export ${counted(info.corrections, "correction")}<//>`}>
      <${Answered} request=${request}>${({ total, posts }) => {
        const current = posts.map((post) => answers[post.number] ?? post);
        const left = current.filter((post) => !post.correction).length;
        if (!posts.length) {
          return html`
            <${Empty} icon="done" title=${total ? "That is the end of the queue" : "Nothing to review"}
              action=${total > 0 && html`<button class="button"
                onClick=${() => restart(0)}>See the ${counted(total, "post")} that you skipped</button>`}>
              ${!total && "Every post that matches has been reviewed, or has no surety. New posts will queue here."}
            <//>`;
        }
        return html`
          <ol class="posts">
            ${current.map((post) => html`<${Post} key=${post.number} post=${post} choosing onCorrected=${keep} />`)}
          </ol>
          <div class="row spread">
            <span class="note" role="status">${counted(total - posts.length + left, "post")} to review</span>
            <button class="button primary" onClick=${() => restart(skipped + left)}>Next posts</button>
          </div>`;
      }}<//>
    <//>`;
}
