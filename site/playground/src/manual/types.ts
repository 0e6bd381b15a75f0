/** A page of docs/, as the build gives it. */
export interface Page {
  /** Its file's name, without ".md". */
  name: string;
  title: string;
  /** The heading that it stands under in the contents. */
  topic: string;
  /** The first has the title and what follows it. */
  sections: Section[];
}

export interface Section {
  anchor: string;
  heading: string;
  depth: number;
  /** With its heading. */
  html: string;
}
