/** The author's entry file. The build makes `require` run it only when it is called. */
declare function require(entry: 'ccl:entry'): { default: unknown };
