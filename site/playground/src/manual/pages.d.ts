// build/manual.ts makes this module.
declare module "virtual:manual" {
  const pages: import("./types").Page[];
  export default pages;
}
