import { describePostgres, useCluster } from "../../support/postgres.js";
import { storeContract } from "../store-contract.js";

describePostgres("a store in Postgres", () => {
  const cluster = useCluster();

  storeContract(() => cluster.createDatabase());
});
