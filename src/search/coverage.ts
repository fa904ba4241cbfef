// How much of what was searched could be compared with a query.
import type { Query } from "../match/method.ts";
import {
  compares,
  hasTune,
  isBySoundAlone,
  KINDS,
  type Kind,
  kindOfWork,
  type MethodId,
  whyUncompared,
} from "../match/methods.ts";

export interface Coverage {
  /** The works that were compared with it. For a query with a tune, only those that have one. */
  readonly searched: number;
  /** The works that were read whole and have no tune. They are no gap in a search for one. */
  readonly tuneless: number;
  readonly bySoundAlone?: true;
  /** Why it was compared with nothing or, if `partial`, not with all. */
  readonly gap?: { readonly reason: string; readonly partial?: true };
}

/** `kinds` counts the works that the query met. */
export function coverageOf(
  query: Query,
  methods: readonly MethodId[],
  kinds: Readonly<Record<Kind, number>>,
): Coverage {
  const ours = kindOfWork(query);
  const total = (some: readonly Kind[]) => some.reduce((sum, kind) => sum + kinds[kind], 0);
  const compared = KINDS.filter((kind) => compares(methods, ours, kind));
  const tuneless = total(KINDS.filter((kind) => !hasTune(kind)));
  if (!total(compared)) {
    const reason = total(KINDS)
      ? `${whyUncompared(query)}, and no work searched can be compared with that`
      : "there is no other work to compare it with";
    return { searched: 0, tuneless, gap: { reason } };
  }
  const how = isBySoundAlone(methods, ours, "recording") && { bySoundAlone: true as const };
  if (hasTune(ours)) {
    return how
      ? { searched: total(compared), tuneless: 0, ...how }
      : { searched: total(compared.filter(hasTune)), tuneless };
  }
  const missed = total(KINDS.filter((kind) => hasTune(kind) && !compared.includes(kind)));
  const others = ours === "unpitched" ? "recordings" : "written works";
  const reason = `${whyUncompared(query)}, so it could not be compared with the ${others}`;
  return {
    searched: total(compared),
    tuneless: 0,
    ...how,
    ...(missed && { gap: { reason, partial: true } }),
  };
}
