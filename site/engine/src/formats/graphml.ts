import type { FileOptions } from "../transfer-types.js";
import { type Attribute, addValue, type Entity, idValue } from "./graph.js";
import { type Tag, XmlGraph } from "./xml.js";

/** The ids that Ebb's export makes up. */
const EXPORTED_ID = /^n\d{15,}$/;

export function convertGraphML(file: Blob, { encoding }: FileOptions): Promise<BlobPart[]> {
  return new GraphML().read(file, "graphml", encoding);
}

class GraphML extends XmlGraph {
  /** The attribute whose value is being read, unless that is a drawing. */
  #data: Attribute | undefined;

  protected open(tag: Tag, entity: Entity | undefined): void {
    const { name, attributes } = tag;
    this.#data = name === "data" && entity ? this.declared(entity, attributes.key) : undefined;
    if (name === "key") this.#declare(tag);
    else if (name === "node" || name === "edge") this.#beginEntity(tag);
    else if (name === "hyperedge")
      throw new Error(`line ${tag.line}: it has a hyperedge, which a property graph cannot hold`);
  }

  #declare({ attributes }: Tag): void {
    const { id = "", for: domain = "all" } = attributes;
    this.declaring = {
      name: attributes["attr.name"] || id,
      kind: attributes["attr.list"] ? "string" : attributes["attr.type"],
    };
    if (domain === "node" || domain === "all") this.ofNodes.set(id, this.declaring);
    if (domain === "edge" || domain === "all") this.ofEdges.set(id, this.declaring);
  }

  #beginEntity(tag: Tag): void {
    const { isEdge, head, properties } = this.begin(tag);
    const { id = "" } = tag.attributes;
    const key = isEdge ? "label" : "labels"; // as APOC writes them
    if (tag.attributes[key]) head.add(key, JSON.stringify(tag.attributes[key]));
    if (!isEdge && !this.nodesHave("id") && !EXPORTED_ID.test(id)) properties.add("id", idValue(id));
  }

  protected close(name: string, text: string, entity: Entity | undefined): void {
    if (name === "default" && this.declaring) this.declaring.fallback = text;
    if (!entity) return;
    // So that no property is taken for the labels.
    if (name === "node" && this.nodesHave("labelV") && !entity.head.has("labels"))
      entity.head.add("labels", "[]");
    if (name === "node" || name === "edge") this.end(entity);
    else if (name === "data" && this.#data) addData(entity, this.#data, text);
    // yEd's.
    else if (/^(Node|Edge)Label$/.test(name) && text.trim() && !entity.properties.has("label"))
      addValue(entity, { name: "label" }, text);
    this.#data = undefined;
  }
}

/** Reads TinkerPop's labelV and labelE as the labels, and passes over APOC's second copy of them. */
function addData(entity: Entity, attribute: Attribute, text: string): void {
  const { isEdge, head } = entity;
  const key = isEdge ? "label" : "labels";
  if (attribute.name === (isEdge ? "labelE" : "labelV") && !head.has(key))
    head.add(key, JSON.stringify(isEdge ? [text] : text.split("::")));
  else if (attribute.name !== key || head.get(key)?.[0] !== JSON.stringify(text))
    addValue(entity, attribute, text);
}
