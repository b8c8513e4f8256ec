// Contracts for local test chains. Anybody may mint the tokens, so they are worth nothing anywhere.
pragma solidity ^0.8.20;

abstract contract Balances {
    string public symbol;
    uint8 public decimals;
    bool public paused;
    mapping(address => uint256) public balanceOf;
    mapping(address => bool) public blocked;

    event Transfer(address indexed from, address indexed to, uint256 value);

    constructor(string memory symbol_, uint8 decimals_) {
        symbol = symbol_;
        decimals = decimals_;
    }

    function mint(address to, uint256 value) external {
        balanceOf[to] += value;
        emit Transfer(address(0), to, value);
    }

    function setPaused(bool value) external {
        paused = value;
    }

    function setBlocked(address holder, bool value) external {
        blocked[holder] = value;
    }

    function move(address to, uint256 value) internal {
        require(!paused && !blocked[msg.sender]);
        balanceOf[msg.sender] -= value;
        balanceOf[to] += value;
        emit Transfer(msg.sender, to, value);
    }
}

/// As USDT on Ethereum: `transfer` returns nothing, and the issuer can pause it or block a holder.
contract Tether is Balances {
    constructor(string memory symbol_, uint8 decimals_) Balances(symbol_, decimals_) {}

    function transfer(address to, uint256 value) external {
        move(to, value);
    }
}

/// As ERC-20 has it: `transfer` returns whether it worked, and need not revert where it did not.
contract Token is Balances {
    constructor(string memory symbol_, uint8 decimals_) Balances(symbol_, decimals_) {}

    function transfer(address to, uint256 value) external returns (bool) {
        if (paused) return false;
        move(to, value);
        return true;
    }
}

/// An exchange's wallet, which pays many at once.
contract Exchange {
    function payEther(address[] calldata to, uint256[] calldata values) public payable {
        for (uint256 i = 0; i < to.length; i++) {
            (bool paid,) = to[i].call{value: values[i]}("");
            require(paid);
        }
    }

    function payToken(Tether token, address[] calldata to, uint256[] calldata values) external {
        for (uint256 i = 0; i < to.length; i++) {
            token.transfer(to[i], values[i]);
        }
    }

    function payThenRevert(address[] calldata to, uint256[] calldata values) external payable {
        payEther(to, values);
        revert();
    }

    /// The transaction succeeds, and so does each payment's own call, but the call around them is undone.
    function payInRevertedCall(address[] calldata to, uint256[] calldata values) external payable {
        try this.payThenRevert(to, values) {} catch {}
    }

    /// A trace shows this call with the transaction's value, though no ether moves.
    function delegateTo(address to) external payable {
        (bool done,) = to.delegatecall("");
        require(done);
    }
}

/// Pays by destroying itself, with no call at all.
contract Parting {
    constructor(address payable to) payable {
        selfdestruct(to);
    }
}

/// A player's contract wallet, which needs more than a plain transfer's gas, and can refuse ether.
contract Safe {
    bool public refusing;
    uint256 public received;

    function setRefusing(bool value) external {
        refusing = value;
    }

    receive() external payable {
        require(!refusing);
        received += msg.value;
    }
}

/// Pays from the bottom of many calls, one inside another.
contract Deep {
    function pay(address to, uint256 depth) external payable {
        bytes4 selector = this.pay.selector;
        assembly {
            if iszero(depth) {
                if iszero(call(gas(), to, selfbalance(), 0, 0, 0, 0)) { revert(0, 0) }
                stop()
            }
            mstore(0, selector)
            mstore(4, to)
            mstore(36, sub(depth, 1))
            if iszero(call(gas(), address(), 0, 0, 68, 0, 0)) { revert(0, 0) }
        }
    }
}
