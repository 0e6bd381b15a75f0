import { SaxesParser } from "saxes";
import { type Attribute, addValue, type Entity, GraphOutput } from "./graph.js";
import { Members } from "./output.js";
import { textOf } from "./text.js";

/** An element's start. */
export interface Tag {
  name: string;
  attributes: Record<string, string | undefined>;
  line: number;
}

/** What GraphML and GEXF have in common: declared attributes, and nodes that may hold others. */
export abstract class XmlGraph {
  protected readonly ofNodes = new Map<string, Attribute>();
  protected readonly ofEdges = new Map<string, Attribute>();
  protected declaring: Attribute | undefined;
  readonly #output = new GraphOutput();
  /** Those that are open. */
  readonly #entities: Entity[] = [];

  protected abstract open(tag: Tag, entity: Entity | undefined): void;
  /** `text` is what the element has before its first child. */
  protected abstract close(name: string, text: string, entity: Entity | undefined): void;

  /** Streams a document whose root has some name. The parser neither fetches nor expands a DTD's entities. */
  async read(file: Blob, root: string, encoding: string | undefined): Promise<BlobPart[]> {
    const parser = new SaxesParser();
    const elements: { text: string; hasChild: boolean }[] = [];
    const addText = (text: string) => {
      const element = elements.at(-1);
      if (element && !element.hasChild) element.text += text;
    };
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("opentag", ({ name, attributes }) => {
      const parent = elements.at(-1);
      if (parent) parent.hasChild = true;
      else if (local(name) !== root)
        throw new Error(`its root element is <${local(name)}>, and not <${root}>`);
      elements.push({ text: "", hasChild: false });
      this.open({ name: local(name), attributes, line: parser.line }, this.#entities.at(-1));
    });
    parser.on("closetag", ({ name }) =>
      this.close(local(name), elements.pop()?.text ?? "", this.#entities.at(-1)),
    );
    parser.on("error", ({ message }) => {
      const cause = message.replace(/^\d+:\d+: |\.$/g, "");
      const problem = cause.includes("entity")
        ? `${cause}; only XML's own five entities are read`
        : `it is not well-formed XML: ${cause}`;
      throw new Error(`line ${parser.line}: ${problem}`);
    });
    const declared = /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(await file.slice(0, 200).text())?.[1];
    for await (const text of textOf(file, encoding ?? declared)) parser.write(text);
    parser.close();
    return this.#output.parts;
  }

  /** Opens a node or an edge. */
  protected begin({ name, attributes: { id = "", source = "", target = "" }, line }: Tag): Entity {
    const isEdge = name === "edge";
    const head = isEdge
      ? new Members().add("start", JSON.stringify(source)).add("end", JSON.stringify(target))
      : new Members().add("id", JSON.stringify(id));
    const entity = { line, isEdge, head, properties: new Members() };
    this.#entities.push(entity);
    return entity;
  }

  protected end(entity: Entity): void {
    this.#entities.pop();
    for (const attribute of (entity.isEdge ? this.ofEdges : this.ofNodes).values()) {
      if (attribute.fallback !== undefined && !entity.properties.has(attribute.name))
        addValue(entity, attribute, attribute.fallback);
    }
    this.#output.add(entity);
  }

  /** An attribute that was never declared is text. */
  protected declared({ isEdge }: Entity, id = ""): Attribute {
    return (isEdge ? this.ofEdges : this.ofNodes).get(id) ?? { name: id };
  }

  protected nodesHave(name: string): boolean {
    for (const attribute of this.ofNodes.values()) if (attribute.name === name) return true;
    return false;
  }
}

function local(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
