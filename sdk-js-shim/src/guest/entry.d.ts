/** The author's entry file, whose default export goes to `starting`. The build makes `require` run it only when it is called. */
declare function require(entry: 'ccl:entry'): void;
