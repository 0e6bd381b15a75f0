import type { FileOptions } from "../transfer-types.js";
import { addValue, type Entity, idValue } from "./graph.js";
import { type Tag, XmlGraph } from "./xml.js";

export function convertGEXF(file: Blob, { encoding }: FileOptions): Promise<BlobPart[]> {
  return new GEXF().read(file, "gexf", encoding);
}

class GEXF extends XmlGraph {
  /** The attributes that are being declared. */
  #class = this.ofNodes;

  protected open(tag: Tag, entity: Entity | undefined): void {
    const { name, attributes } = tag;
    const { id = "" } = attributes;
    if (name === "attributes") {
      this.#class = attributes.class === "edge" ? this.ofEdges : this.ofNodes;
    } else if (name === "attribute") {
      this.declaring = { name: attributes.title || id, kind: attributes.type };
      this.#class.set(id, this.declaring);
    } else if (name === "node" || name === "edge") {
      const begun = this.begin(tag);
      if (!begun.isEdge && !this.nodesHave("id")) begun.properties.add("id", idValue(id));
      copy(tag, begun, "string", ["label", "kind", "pid", "start", "end"]);
      copy(tag, begun, "double", ["weight"]);
    } else if (entity) {
      this.#openWithin(tag, entity);
    }
  }

  #openWithin(tag: Tag, entity: Entity): void {
    const { name, attributes } = tag;
    const { value = "", start, end, timestamp, hex, r, g, b } = attributes;
    if (name === "attvalue") {
      const attribute = this.declared(entity, attributes.for || attributes.id);
      // It replaces one of GEXF's own.
      if (!(start || end || timestamp)) entity.properties.delete(attribute.name);
      addValue(entity, attribute, value);
    } else if (name === "position") {
      copy(tag, entity, "double", ["x", "y", "z"]);
    } else if (name === "size" && !entity.properties.has(name)) {
      addValue(entity, { name, kind: "double" }, value);
    } else if (name === "color" && !entity.properties.has(name)) {
      const parts = [r, g, b].map((part) => (Number(part) & 255).toString(16).padStart(2, "0"));
      addValue(entity, { name }, hex || `#${parts.join("")}`);
    }
  }

  protected close(name: string, text: string, entity: Entity | undefined): void {
    if (name === "default" && this.declaring) this.declaring.fallback = text;
    else if (entity && (name === "node" || name === "edge")) this.end(entity);
  }
}

function copy({ attributes }: Tag, entity: Entity, kind: string, names: string[]): void {
  for (const name of names) {
    const text = attributes[name];
    if (text && !entity.properties.has(name)) addValue(entity, { name, kind }, text);
  }
}
