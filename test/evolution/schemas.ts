export const text = { type: "string" };

export function object(properties: object, required?: string[]) {
  return { type: "object", properties, ...(required && { required }) };
}

export function listOf(items: object) {
  return { type: "array", items };
}
