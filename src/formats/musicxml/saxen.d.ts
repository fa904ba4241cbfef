// The package has no types of its own. This is the part of it that is used.
declare module "saxen" {
  export type Attributes = () => Readonly<Record<string, string | undefined>>;
  export function decode(text: string): string;
  export class Parser {
    on(event: "openTag", listener: (name: string, attributes: Attributes) => void): this;
    on(event: "closeTag" | "text" | "cdata", listener: (value: string) => void): this;
    on(event: "error", listener: (error: Error, place: () => { line: number }) => void): this;
    parse(xml: string): void;
    stop(): void;
  }
}
