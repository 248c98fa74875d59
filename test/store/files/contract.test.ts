import { temporaryFolder } from "../../support/temporary-folder.js";
import { storeContract } from "../store-contract.js";

storeContract(temporaryFolder);
