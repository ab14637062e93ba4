// Elements are made only here, and text only ever becomes a text node.

const NEAR_PIXELS = 30;

export type Child = Node | string | false | undefined | null;

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], 'style' | 'innerHTML' | 'outerHTML'>
> & { style?: string };

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  fill(element, children);
  return element;
}

function fill(element: Element, children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** An element whose children are made again only when what they show has changed. */
export class Slot<Kind extends HTMLElement = HTMLElement> {
  private key?: string;
  private endTop = 0;

  constructor(readonly node: Kind) {}

  /** Says whether they were. */
  show(shown: unknown[], children: () => Child[]): boolean {
    const key = JSON.stringify(shown);
    if (key === this.key) return false;
    this.key = key;
    fill(this.node, children());
    return true;
  }

  /** For a list whose newest line is its last. It stays where a reader has scrolled it. */
  showLatest(shown: unknown[], children: () => Child[]): void {
    const list = this.node;
    if (JSON.stringify(shown) === this.key) return;
    const isAtEnd = list.scrollTop + NEAR_PIXELS >= Math.min(this.endTop, list.scrollHeight - list.clientHeight);
    this.show(shown, children);
    this.endTop = list.scrollHeight - list.clientHeight;
    if (isAtEnd) list.scrollTop = this.endTop;
  }
}

export function clock(secs: number): string {
  const whole = Math.floor(secs + 1e-6);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export function press(button: HTMLElement, isPressed: boolean): void {
  button.setAttribute('aria-pressed', String(isPressed));
}
