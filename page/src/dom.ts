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
  private isAtEnd = true;

  constructor(readonly node: Kind) {}

  private readonly onScroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = this.node;
    // A list that is hidden is scrolled by the browser, not by the reader.
    if (clientHeight > 0) this.isAtEnd = scrollTop + NEAR_PIXELS >= scrollHeight - clientHeight;
  };

  /** Says whether they were. */
  show(shown: unknown[], children: () => Child[]): boolean {
    const key = JSON.stringify(shown);
    if (key === this.key) return false;
    this.key = key;
    fill(this.node, children());
    return true;
  }

  /** For a list whose newest line is its last. It keeps to its end until the reader scrolls away from there. */
  showLatest(shown: unknown[], children: () => Child[]): void {
    const list = this.node;
    // A listener that is there already is not added again.
    list.addEventListener('scroll', this.onScroll);
    this.show(shown, children);
    if (this.isAtEnd) list.scrollTop = list.scrollHeight;
  }
}

export function clock(secs: number): string {
  const whole = Math.floor(secs + 1e-6);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export function press(button: HTMLElement, isPressed: boolean): void {
  button.setAttribute('aria-pressed', String(isPressed));
}
