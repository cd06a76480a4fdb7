// The docs of the HTTP API. The build copies Swagger UI beside this file.
Reflect.get(
  window,
  "SwaggerUIBundle",
)({
  url: new URL("../api/openapi.json", location.href).href,
  dom_id: "#docs",
  tryItOutEnabled: true,
  validatorUrl: null,
});
