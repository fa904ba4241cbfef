// The inputs that were not checked in full. The headline has their number.
import type { Unchecked } from "../../src/base/account.ts";
import { howChecked, SIDES, uncheckedFinding } from "../../src/report/account.ts";

const IN_VIEW = 10;

export function UncheckedList({ unchecked }: { unchecked: readonly Unchecked[] }) {
  if (!unchecked.length) return null;
  const list = (
    <ul>
      {unchecked.map((each) => (
        <li key={each.side + each.work}>
          <bdi>{each.work}</bdi> ({SIDES[each.side]}). {howChecked(each)}: {each.reason}
        </li>
      ))}
    </ul>
  );
  return (
    <section class="unchecked">
      <h3>What was not checked</h3>
      <details class="notices unprinted" open={unchecked.length <= IN_VIEW}>
        <summary>{uncheckedFinding(unchecked)}</summary>
        {list}
      </details>
      <div class="notices printed">{list}</div>
    </section>
  );
}
