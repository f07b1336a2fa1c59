// What the server said about itself when the page loaded.
import { createContext, useContext } from "./ui.js";

export const Server = createContext();
export const useServer = () => useContext(Server);
