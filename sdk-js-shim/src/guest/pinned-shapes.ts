// QuickJS describes an object's fields by a shape, and moves the object to the next shape as each field is
// added. It frees a shape that no object has. So making an object of five fields would build and free four
// shapes every time, unless some object is kept at each stage. These are kept from build time on.

const pinned: object[] = [];

/** Makes it cheaper to build objects that get these fields, in this order. Spaces part the names. */
export function pinShapes(names: string, prototype: object = Object.prototype): void {
  const fields = names.split(' ');
  for (let count = 0; count <= fields.length; count++) {
    const sample = Object.create(prototype);
    for (const field of fields.slice(0, count)) sample[field] = null;
    pinned.push(sample);
  }
}
