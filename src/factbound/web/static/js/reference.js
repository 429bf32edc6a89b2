// The API's reference page, drawn from its OpenAPI description.
import { h } from "./core/dom.js";

const spec = await (await fetch("/api/openapi.json")).json();
const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);

const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));

function typeOf(schema = {}) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return h("a", { href: `#${name}` }, name);
  if (schema.anyOf) return schema.anyOf.map((one, at) => [at > 0 && " | ", typeOf(one)]);
  const values = schema.enum ?? (schema.const && [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.type === "array") return ["list of ", typeOf(schema.items)];
  if (schema.additionalProperties?.constructor === Object) return ["map of ", typeOf(schema.additionalProperties)];
  return schema.format ?? schema.type ?? "any";
}

const contentOf = ({ content = {} }) =>
  Object.entries(content).map(([media, { schema }]) => (media === "application/json" ? typeOf(schema) : `${media} `));

const entry = (name, type, note) => [h("dt", name), h("dd", type, note && h("span.note", ` ${note}`))];

function operationView({ method, path, description, parameters = [], requestBody, responses }) {
  const answers = Object.entries(responses).filter(([status]) => status < 300);
  return h(
    "article",
    h("h3", h(`span.method.${method}`, method.toUpperCase()), h("code", path)),
    h("p", prose(description)),
    h(
      "dl",
      parameters
        .filter((one) => one.in !== "path")
        .map((one) => entry(one.name, typeOf(one.schema), `in the ${one.in}`)),
      requestBody && entry("Body", contentOf(requestBody)),
      answers.map(([status, answer]) => entry(`Answer ${status}`, answer.content ? contentOf(answer) : "no content")),
    ),
  );
}

function schemaView([name, { description, properties = {}, required = [] }]) {
  const field = ([key, schema]) => entry(key, typeOf(schema), !required.includes(key) && "optional");
  return h(
    "article",
    { id: name },
    h("h3", name),
    description && h("p", prose(description)),
    h("dl", Object.entries(properties).map(field)),
  );
}

const section = (title, articles) => h("section.card", h("h2", { id: `part-${title}` }, title), articles);
const tags = [...new Set(operations.map((operation) => operation.tags[0]))];

document.querySelector("main").append(
  h("p.lead", prose(spec.info.description), prose(" A refusal has a 4xx status, and its `detail` says why.")),
  h(
    "nav.tabs",
    [...tags, "Types"].map((tag) => h("a", { href: `#part-${tag}` }, tag)),
  ),
  ...tags.map((tag) => section(tag, operations.filter((operation) => operation.tags[0] === tag).map(operationView))),
  section("Types", Object.entries(spec.components.schemas).map(schemaView)),
);
